void total(void) {
    raise(SIGTRAP); // want: breakpoint
    raise(SIGTERM);
}
