pub fn total(n: u32) {
    println!("{n}"); // want: print
}
