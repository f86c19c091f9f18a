//! The ROM's error numbers in plain words.

pub fn explain_error(number: u8) -> &'static str {
    match number {
        1 => "out of memory",
        2 => "the data stack underflowed",
        3 => "BREAK was pressed",
        4 => "this word works only inside a definition",
        5 => "the control structures do not match up",
        6 => "the new word's name is missing or longer than 63 characters",
        7 => "PICK or ROLL needs a number above 0",
        8 => "a float overflowed or was divided by zero",
        9 => "AT or PLOT aimed at the input buffer or off the screen",
        10 => "the tape operation failed",
        11 => "REDEFINE or FORGET cannot be done on that word from this vocabulary",
        12 => "the previous definition is unfinished",
        13 => "that word is unknown or in the ROM",
        14 => "only words made by :, DEFINER or COMPILER can be listed",
        _ => "the program raised an error number of its own",
    }
}
