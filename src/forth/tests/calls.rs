use super::*;
use crate::machine::Service;
use crate::z80::Registers;

const NESTED: &str = r#"
0 VARIABLE V
DEFINER ARRAY ALLOT DOES> + ;
4 ARRAY TABLE
2 COMPILER NTH , RUNS> @ TABLE C@ ;
: LEAF DUP V @ - ABS IF ASCII x ELSE 1.5 DROP THEN DROP ." ." ;
: DOWN DUP IF 1- DOWN THEN LEAF ;
: MIDDLE 7 >R 2 0 DO I DOWN [ 1 ] NTH + DROP LOOP R> DROP ;
: TOP [ FIND LEAF 2+ ] LITERAL DUP 9 + SWAP DO MIDDLE LOOP CLS ;
"#;

fn names(ace: &Ace, dictionary: &Dictionary) -> Vec<String> {
    ace.forth().names_in_chain(dictionary)
}

/// Pushes what a handler would, so that no result depends on where real interrupts happen to land.
fn as_if_interrupted(ace: &mut Ace) -> Registers {
    let mut registers = ace.machine.registers;
    let Registers { pc, af, alt_af, bc, de, hl, .. } = registers;
    for value in [pc, af, alt_af, bc, de, hl].into_iter().take(if registers.iff1 { 6 } else { 0 }) {
        registers.sp -= 2;
        ace.machine.memory_mut().store_all(Addr(registers.sp), &value.to_le_bytes());
    }
    Registers { pc: if registers.iff1 { 0x0038 } else { pc }, ..registers }
}

/// TOP's loop index runs over addresses inside LEAF's thread, so it looks like an IP.
#[test]
fn the_chain_at_every_instruction_is_the_one_that_watching_each_entry_gives() {
    let mut ace = Ace::with(NESTED);
    let dictionary = ace.forth().dictionary();
    ace.run_into("TOP");
    let mut entered: Vec<(Ca, u16)> = Vec::new();
    let (mut checked, mut in_interrupts) = (0, 0);
    while ace.forth().word_being_entered() != dictionary.find("CLS").map(|word| word.ca) {
        let sp = ace.machine.registers.sp;
        if ace.machine.pc() == entry::NEXT_FROM_HL {
            entered.retain(|&(_, entry_sp)| sp <= entry_sp);
        }
        let entering =
            ace.forth().word_being_entered().filter(|_| ace.machine.is_about_to_execute());
        entered.extend(
            entering.filter(|&ca| dictionary.thread_owner(ca).is_some()).map(|ca| (ca, sp)),
        );

        // A word whose own IP is off the stack may be starting, running or returning.
        let sp = ace.machine.service().map_or(sp, |service| service.sp.0);
        let settled = entered.iter().filter(|&&(_, entry_sp)| sp < entry_sp).count();
        let expected: Vec<Ca> = entered.iter().map(|&(ca, _)| ca).take(settled).collect();
        let real = (ace.machine.registers, ace.machine.service());
        let imagined = real.1.or(Some(Service { pc: ace.machine.pc(), sp: Addr(sp) }));
        for (registers, service) in [real, (as_if_interrupted(&mut ace), imagined)] {
            let forth = Forth::new(ace.machine.memory(), &registers).during(service);
            let found: Vec<Ca> =
                forth.call_chain(&dictionary).iter().map(|call| call.word).collect();
            let is_right = found.starts_with(&expected) && found.len() <= entered.len() + 2;
            assert!(
                is_right,
                "{found:04X?} for {expected:04X?} with {registers:04X?} {:04X?}",
                forth.return_stack(&dictionary)
            );
        }
        checked += 1;
        in_interrupts += usize::from(ace.machine.service().is_some());
        ace.step();
    }
    assert!(checked > 20_000 && in_interrupts > 100, "{checked} {in_interrupts}");
}

#[test]
fn the_return_stack_names_callers_loop_frames_and_saved_values() {
    let mut ace = Ace::with(NESTED);
    let dictionary = ace.forth().dictionary();
    let caller = |name| Role::Caller(dictionary.find(name).unwrap().ca);
    ace.run_into("TOP");
    ace.step_to("DOWN");
    let cells = ace.forth().return_stack(&dictionary);
    let roles: Vec<Role> = cells.iter().map(|cell| cell.role).collect();
    use Role::*;
    assert_eq!(roles[..5], [Interpreter, Interpreter, LoopLimit, LoopIndex, caller("TOP")]);
    assert_eq!(roles[5..], [Saved, LoopLimit, LoopIndex, caller("MIDDLE")]);
    assert_eq!([5, 6, 7].map(|index| cells[index].value), [7, 2, 0]);
    ace.step_to("TABLE");
    ace.step_to("+");
    assert_eq!(names(&ace, &dictionary), ["TOP", "MIDDLE", "NTH", "TABLE", "+"]);
}

#[test]
fn execute_and_machine_code_keep_the_chain_whole() {
    let mut ace =
        Ace::with("CREATE SPIN 24 C, 254 C,\n: B SPIN CALL ;\n: A [ FIND B ] LITERAL EXECUTE ;");
    let dictionary = ace.forth().dictionary();
    assert!(names(&ace, &dictionary).is_empty());
    ace.run_into("A");
    ace.frames(Keys::NONE, 1);
    while ace.machine.service().is_some() {
        ace.step();
    }
    assert_eq!(names(&ace, &dictionary), ["A", "B", "CALL", "SPIN"]);
}

#[test]
fn a_recursive_word_is_in_the_chain_once_for_each_call() {
    let mut ace = Ace::with(": DOWN DUP IF 1- DOWN THEN ;\n: TOP 3 DOWN ;");
    let dictionary = ace.forth().dictionary();
    ace.run_into("TOP");
    let mut expected = vec!["TOP"];
    for _ in 0..4 {
        ace.step_to("DOWN");
        expected.push("DOWN");
        assert_eq!(names(&ace, &dictionary), expected);
    }
}

#[test]
fn a_loop_over_its_own_thread_is_not_taken_for_a_call() {
    let mut ace = Ace::with(": LEAF ;\n: SCAN HERE 15441 DO I LEAF DROP LOOP CLS ;\n: TOP SCAN ;");
    let dictionary = ace.forth().dictionary();
    ace.run_into("TOP");
    for _ in 15441..ace.forth().here().0 {
        for word in ["LEAF", "DROP"] {
            ace.step_to(word);
            assert_eq!(names(&ace, &dictionary), ["TOP", "SCAN", word]);
        }
    }
}

#[test]
fn a_word_that_has_taken_its_return_address_is_still_in_the_chain() {
    let mut ace = Ace::with(": SKIP R> DROP ;\n: A SKIP 1 ;\n: B A 2 ;");
    let dictionary = ace.forth().dictionary();
    ace.run_into("B");
    ace.step_to("DROP");
    assert_eq!(names(&ace, &dictionary), ["B", "A", "SKIP", "DROP"]);
}
