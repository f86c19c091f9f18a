//! The timeline's promise: the state at an instant depends on the inputs and on nothing else.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::machine::clock::FRAME;
use crate::machine::{Keys, Signals};
use crate::media::seeded;
use crate::rom::Rom;
use crate::z80::{Addr, TStates};

/// Uses most kinds of word, the screen, the keyboard and the clock.
const PROGRAM: &str = "0 VARIABLE N DEFINER K , DOES> @ ; 3 K THREE \
    : BUMP N @ INKEY + 15403 C@ XOR 1+ N ! ; \
    : SHOW 5 0 AT N @ THREE / . 1.5 N @ UFLOAT F* 7. F/ F. ; \
    : GO BEGIN 9 0 DO BUMP I DUP * DROP LOOP SHOW INKEY 48 = UNTIL ;";

fn session_on(rom: Rom, forth: &str) -> Session {
    let mut session = Session::new(rom, Config::default());
    session.input(Input::Type(Typing::Line(forth.into())));
    assert_eq!(session.wait(WAIT_LIMIT.into(), &mut Unattended).stop, Stop::Prompt);
    session
}

pub(super) fn session_with(forth: &str) -> Session {
    session_on(Rom::built_in(), forth)
}

fn running(rom: Rom) -> Session {
    let mut session = session_on(rom, PROGRAM);
    session.input(Input::Type(Typing::Line(b"GO".into())));
    session.finish_typing(false, &mut Unattended);
    session
}

#[derive(Clone, Debug)]
enum Action {
    Give(Input),
    Press(Keys),
    Run(u64),
    Frames(u64),
    Step(Stride),
    Back(Stride),
    BackFrames(u64),
    BackToBreakpoint,
    /// By this many T-states.
    Rewind(u64),
    Break(Target),
    DeleteBreakpoints,
    Branch,
    Race,
    Reopen,
}

fn action() -> impl Strategy<Value = Action> {
    use Action::*;
    let keys = || {
        prop::sample::select(vec!["a", "7", "0", "BREAK", "ENTER"])
            .prop_map(|it| it.parse::<Keys>().unwrap())
    };
    let stride = || {
        prop::sample::select(vec![
            Stride::Instruction,
            Stride::Into,
            Stride::IntoRom,
            Stride::Over,
            Stride::Out,
        ])
    };
    let target = prop::sample::select(vec![
        Target::Word("BUMP".into()),
        Target::Word("DUP".into()),
        Target::Address(Addr(0x0018)),
        Target::Write("N".parse().unwrap()),
        Target::Read("N".parse().unwrap()),
        Target::Separation(700),
        Target::Error,
    ]);
    let input = prop_oneof![
        keys().prop_map(Input::Hold),
        Just(Input::Release(Keys::ALL)),
        Just(Input::Type(Typing::Line(b"1 GO".into()))),
        vec(keys(), 1..3).prop_map(|it| Input::Type(Typing::Taps(it))),
        any::<u8>().prop_map(|byte| Input::Poke { at: Addr(0x3C2B), bytes: vec![byte] }),
        Just(Input::Mark),
        Just(Input::CancelTyping),
    ];
    prop_oneof![
        4 => input.prop_map(Give),
        1 => keys().prop_map(Press),
        4 => prop_oneof![1..100u64, 1..300_000u64, 1..20_000_000u64].prop_map(Run),
        1 => (1..300u64).prop_map(Frames),
        2 => stride().prop_map(Step),
        2 => stride().prop_map(Back),
        1 => (1..5u64).prop_map(BackFrames),
        1 => Just(BackToBreakpoint),
        3 => prop_oneof![1..100u64, 1..20_000_000u64].prop_map(Rewind),
        2 => target.prop_map(Break),
        1 => prop_oneof![Just(DeleteBreakpoints), Just(Branch), Just(Race), Just(Reopen)],
    ]
}

/// Calls off any one command after a while, as a user would.
struct Impatient(u32);

impl Pace for Impatient {
    fn progress(&mut self, progress: &Progress) -> std::ops::ControlFlow<()> {
        self.0 += u32::from(progress.doing != "racing");
        if self.0 > 8 {
            std::ops::ControlFlow::Break(())
        } else {
            std::ops::ControlFlow::Continue(())
        }
    }
}

fn perform(session: &mut Session, action: &Action) {
    let pace = &mut Impatient(0);
    match action.clone() {
        Action::Give(input) => session.input(input),
        Action::Press(keys) => drop(session.press(keys, 4, pace)),
        Action::Run(time) => {
            drop(session.run_until(session.now() + TStates(time), &mut Unattended))
        }
        Action::Frames(count) => drop(session.frames(count, pace)),
        Action::Step(stride) => drop(session.step(stride, pace)),
        Action::Back(stride) => drop(session.step_back(stride, pace)),
        Action::BackFrames(count) => drop(session.back_frames(count, pace)),
        Action::BackToBreakpoint => drop(session.back_to_breakpoint(pace)),
        Action::Rewind(time) => drop(session.goto(session.now() - TStates(time), pace)),
        Action::Break(target) => drop(session.add_breakpoint(target, None, Vec::new())),
        Action::DeleteBreakpoints => drop(session.delete_breakpoints(|_| true)),
        Action::Branch => drop(session.switch_branch(0, pace)),
        Action::Race => {
            let (before, keys) = (session.world().clone(), Keys::ENTER);
            session.race(
                RacePlan { keys, over: FRAME, hold: FRAME, settle: FRAME, by: Vec::new() },
                pace,
            );
            assert!(*session.world() == before);
            session.enter_band(0, pace);
        }
        Action::Reopen => {
            let bytes = session.to_bytes(&Recipe::default()).unwrap();
            let (reopened, _) =
                Session::from_bytes(&bytes, session.rom(), &mut Unattended).unwrap();
            assert!(reopened.world() == session.world());
            *session = reopened;
        }
    }
}

/// The same inputs from power-on, in one go, with nothing to look out for.
fn straight_run(session: &Session) -> (World, Vec<(TStates, Note)>) {
    let mut world = Session::at_power_on(session.rom().clone(), session.config()).world().clone();
    let mut lookout = Lookout::default();
    while world.now() < session.now() {
        world.advance(session.now(), session.inputs(), &mut lookout);
    }
    world.take_inputs(session.past_inputs());
    let notes = std::mem::take(&mut world.notes);
    (world, notes)
}

fn any_mix_matches_a_straight_run(rom: &Rom) {
    proptest!(seeded(48), |(actions in vec(action(), 1..30))| {
        let mut session = running(rom.clone());
        for action in &actions {
            perform(&mut session, action);
        }
        let (world, notes) = straight_run(&session);
        prop_assert!(world.machine() == session.world().machine());
        prop_assert_eq!(&world.state, &session.world().state);
        prop_assert_eq!(&notes[..], session.past_notes());
    });
}

/// Every event, as the sprint and its sequences report it, and as single steps do.
fn fast_paths_are_invisible(rom: &Rom) {
    let session = running(rom.clone());
    let dictionary = session.dictionary();
    let events = |single_step: bool, words: Words| {
        let (mut replay, mut log) = (session.replay(TStates(0)), Vec::new());
        let mut lookout = Lookout { words, ..Lookout::default() };
        lookout.probes.single_step = single_step;
        lookout.probes.hook(dictionary.find("BUMP").unwrap().ca.0);
        lookout.probes.report_writes(dictionary.find("N").unwrap().pf());
        lookout.probes.want(Signals::INTERRUPT_TAKEN);
        while let Some(event) = replay.next(session.now() + FRAME * 100, &mut lookout) {
            log.push((
                event,
                replay.world.machine().now(),
                replay.world.machine().registers,
                *replay.world.gauge(),
            ));
        }
        (log, replay.world)
    };
    for words in [Words::None, Words::All] {
        let (fast, careful) = (events(false, words), events(true, words));
        assert!(fast.0.len() > 2000 && fast == careful);
    }
}

#[test]
fn any_mix_of_input_running_and_going_back_matches_a_straight_run() {
    any_mix_matches_a_straight_run(&Rom::built_in());
}

#[test]
fn fast_paths_give_the_same_times_registers_hits_and_gauge() {
    fast_paths_are_invisible(&Rom::built_in());
}

#[test]
fn every_step_back_undoes_its_step() {
    let mut session = running(Rom::built_in());
    session.add_breakpoint(Target::Word("BUMP".into()), None, Vec::new());
    session.resume(100, &mut Unattended);
    session.delete_breakpoints(|_| true);
    for stride in [Stride::Over, Stride::Into, Stride::IntoRom, Stride::Instruction] {
        let mut visited = Vec::new();
        for _ in 0..150 {
            visited.push(session.now());
            session.step(stride, &mut Unattended);
        }
        for instant in visited.into_iter().rev() {
            session.step_back(stride, &mut Unattended);
            assert_eq!(session.now(), instant, "{stride:?}");
        }
    }
}

#[test]
fn thinning_keeps_history_within_its_budget_and_every_instant_reachable() {
    let mut session = session_with("1 DROP");
    session.timeline.checkpoints.budget = 100_000;
    let early = session.world().clone();
    session.frames(200 * 1100, &mut Unattended);
    let each = size_of::<world::Surroundings>() + 2048;
    assert!(session.history_size() < 600 * each, "{}", session.history_size());
    session.goto(early.now(), &mut Unattended);
    assert!(*session.world() == early);
}

#[test]
fn a_damaged_session_never_opens_as_something_else() {
    let session = running(Rom::built_in());
    let bytes = session.to_bytes(&Recipe::default()).unwrap();
    proptest!(seeded(300), |(at in 0..bytes.len(), byte: u8, cut: bool)| {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        damaged.truncate(if cut { at } else { bytes.len() });
        if let Ok((opened, _)) = Session::from_bytes(&damaged, session.rom(), &mut Unattended) {
            prop_assert!(opened.world() == session.world());
        }
    });
}

mod stock {
    use super::*;

    #[test]
    #[ignore = "needs the stock ROM"]
    fn the_timeline_and_the_fast_paths_hold() {
        let rom =
            Rom::read(std::env::var("ACESCOPE_ROM").expect("ACESCOPE_ROM is not set").as_ref())
                .unwrap();
        assert_eq!(rom.to_string(), "stock");
        fast_paths_are_invisible(&rom);
        any_mix_matches_a_straight_run(&rom);
    }
}
