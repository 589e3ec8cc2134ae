void total() {
    __debugbreak(); // want: breakpoint
}
