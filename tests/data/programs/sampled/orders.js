// customers() takes most of the time, on its line with includes(), and receipts() most of the heap.
'use strict';

function customers(orders) {
    const seen = [];
    for (const order of orders) {
        if (!seen.includes(order))
            seen.push(order);
    }
    return seen.length;
}

function receipts(orders) {
    const all = [];
    for (let i = 0; i < 300000; i++)
        all.push({ number: i, customer: orders[i % orders.length] });
    return all;
}

const numbers = Array.from({ length: 60000 }, (_, i) => i * 7919 % 30011);
globalThis.kept = receipts(numbers);
setTimeout(() => console.log(customers(numbers)), 100);
