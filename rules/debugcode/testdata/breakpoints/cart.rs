pub fn total(n: u32) -> u32 {
    let twice = dbg!(n + 1) * 2; // want: breakpoint
    dbg!(&twice); // want: breakpoint
    dbg!(save(n)); // want: breakpoint
    dbg!(twice) // want: breakpoint
}

#[allow(clippy::dbg_macro)]
pub fn allowed(n: u32) -> u32 {
    dbg!(n)
}
