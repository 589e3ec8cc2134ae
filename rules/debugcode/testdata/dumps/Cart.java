class Cart {
    void total() {
        try { pay(); } catch (Exception e) {
            e.printStackTrace(); // want: dump
            e.printStackTrace(writer);
        }
    }
}
