<?php
// A script whose call tree is known. route() leads to debit() under buy() and to credit() under
// sell(), which a call graph cannot tell. The argument sets how deep fib() goes.
namespace Shop;

function debit() { usleep(20000); }
function credit() { usleep(5000); }
function route($buying) { $buying ? debit() : credit(); }
function buy() { route(true); }
function sell() { route(false); }
function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
function goodbye() { credit(); }

register_shutdown_function('Shop\goodbye');
buy();
call_user_func('Shop\sell');
fib((int) ($argv[1] ?? 3));
