import android.os.Debug

fun total() {
    Debug.waitForDebugger() // want: breakpoint
}
