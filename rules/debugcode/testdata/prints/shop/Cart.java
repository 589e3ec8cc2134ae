class Cart {
    void total() {
        System.out.println(1); // want: print
    }
}
