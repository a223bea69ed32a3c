// Stacks for the tests, and the right answers, counted with no code of the product's.
'use strict';

exports.parse = text => text.split('\n').filter(line => line && !line.startsWith('# ')).map(line => {
    const [, stack, weight] = line.match(/^(.*) (\d+)$/);
    return { frames: stack.split(';'), weight: BigInt(weight) };
});

exports.sum = stacks => stacks.reduce((total, stack) => total + stack.weight, 0n);

exports.inverted = stacks => stacks.map(({ frames, weight }) => ({ frames: [...frames].reverse(), weight }));

// The cost of each path that begins with `prefix`, by its frames joined with semicolons.
exports.paths = (stacks, prefix = []) => {
    const costs = new Map();
    for (const { frames, weight } of stacks.filter(it => prefix.every((name, i) => it.frames[i] === name))) {
        for (let depth = Math.max(prefix.length, 1); depth <= frames.length; depth++) {
            const path = frames.slice(0, depth).join(';');
            costs.set(path, (costs.get(path) ?? 0n) + weight);
        }
    }
    return costs;
};

// Random calls among a few functions, so that most stacks recurse. The same on every run.
exports.tangle = (count, depth = 7) => {
    const names = ['parse', 'parseTerm', 'Shop.tax', 'syntax', 'alloc (mem.c:7)', 'alloc (mem.c:9)', '[]='];
    let state = 1;
    const below = bound => (state = state * 48271 % 2147483647) % bound;
    return Array.from({ length: count }, () => {
        const frames = Array.from({ length: 1 + below(depth) }, () => names[below(1 + below(names.length))]);
        return `main;${frames.join(';')} ${1 + below(10 ** below(6))}\n`;
    }).join('');
};
