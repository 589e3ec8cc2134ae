<?php
it('sums', fn () => 1)->only(); // want: focused-test
$request->only();
