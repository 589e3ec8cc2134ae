<?php
function total($cart) {
    dd($cart); // want: breakpoint
    dd(save($cart)); // want: breakpoint
    return $cart->dd(1);
}
