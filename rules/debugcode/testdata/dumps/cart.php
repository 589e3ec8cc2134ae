<?php
function total($cart) {
    var_dump($cart); // want: dump
    return print_r($cart, true);
}
function debugCart($cart) {
    var_dump($cart);
}
