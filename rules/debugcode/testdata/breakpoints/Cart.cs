using System.Diagnostics;
class Cart {
    void Total() {
        Debugger.Break(); // want: breakpoint error
        if (Debugger.IsAttached) Debugger.Break(); // want: breakpoint warning
    }
}
