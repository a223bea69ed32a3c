// Reads the numbers, names and calls of the text that ../data.h describes.

/**
 * @typedef {object} Cost
 * @property {bigint} before 0 unless the profile is a differential
 * @property {bigint} after
 * @property {bigint} both the greater of the two; for a frame, stack by stack
 */

/** @typedef {{self: Cost, inclusive: Cost}} Sums over all stacks, with those that were left out */

/**
 * @typedef {object} Name
 * @property {string} text
 * @property {string[]} labels the text, and then ever shorter forms of it
 * @property {boolean} isWide whether each character is to have two cells
 * @property {number} colour hue x shades + shade
 * @property {number} function the name of its function, which may be this one
 * @property {Sums | null} sums if it is a function
 * @property {Sums | null} line those of its source line
 * @property {string} place the file that tells it from its namesakes, if it has any
 * @property {'' | 'new' | 'gone'} presence of its function
 */

/** @typedef {{caller: number, callee: number, cost: Cost}} Call */

// The graph's own names.
export const ALL = 0, LEFT_OUT = 1;

const HAS_FUNCTION = 1, HAS_LINE = 2, WIDE = 4, HAS_PLACE = 8, NEW = 16, GONE = 32;

// The bits of a cost's low part.
export const LOW_BITS = 25n;

/**
 * @param {bigint} before
 * @param {bigint} after
 * @returns {Cost}
 */
export function makeCost(before, after) {
    return { before, after, both: before > after ? before : after };
}

/**
 * @param {Cost} a
 * @param {Cost} b
 * @returns {Cost}
 */
export function addCosts(a, b) {
    return { before: a.before + b.before, after: a.after + b.after, both: a.both + b.both };
}

/**
 * @param {Cost} a
 * @param {Cost} b
 * @returns {Cost} by how much the first exceeds the second
 */
export function excess(a, b) {
    return makeCost(a.before > b.before ? a.before - b.before : 0n, a.after > b.after ? a.after - b.after : 0n);
}

export class Reader {
    /**
     * @param {string} text
     * @param {boolean} differential
     */
    constructor(text, differential) {
        this.text = text;
        this.differential = differential;
        this.at = 0;
        // What wide() has read.
        this.low = 0;
        this.high = 0;
    }

    /** @returns {number} one that is under 2^53 */
    number() {
        for (let value = 0, scale = 1; ; scale *= 32) {
            const digit = this.text.charCodeAt(this.at++) - 63;
            value += (digit & 31) * scale;
            if (!(digit & 32))
                return value;
        }
    }

    // Reads a number of 64 bits in two parts, which is many times as fast as making a bigint of it.
    wide() {
        let more = 32;
        this.low = 0;
        for (let shift = 0; more && shift < LOW_BITS; shift += 5) {
            const digit = this.text.charCodeAt(this.at++) - 63;
            this.low |= (digit & 31) << shift;
            more = digit & 32;
        }
        this.high = more ? this.number() : 0;
    }

    /** @returns {bigint} */
    big() {
        this.wide();
        return this.high ? (BigInt(this.high) << LOW_BITS) + BigInt(this.low) : BigInt(this.low);
    }

    /** @returns {Cost} */
    cost() {
        return makeCost(this.differential ? this.big() : 0n, this.big());
    }

    /** @returns {Sums} */
    sums() {
        return { self: this.cost(), inclusive: this.cost() };
    }

    /** @returns {string} */
    rest() {
        return this.text.slice(this.at);
    }
}

/**
 * @param {string[]} lines
 * @param {boolean} differential
 * @returns {Name[]}
 */
export function readNames(lines, differential) {
    let text = '';
    return lines.map((line, index) => {
        const reader = new Reader(line, differential);
        const shared = reader.number(), colour = reader.number(), flags = reader.number();
        const own = flags & HAS_FUNCTION ? reader.number() - 1 : index;
        const sums = flags & HAS_FUNCTION ? null : reader.sums(), ofLine = flags & HAS_LINE ? reader.sums() : null;
        const [rest, ...fields] = reader.rest().split('\t');
        text = text.slice(0, shared) + rest;
        const place = (flags & HAS_PLACE && fields.shift()) || '';
        const shorter = fields.map(field => new Reader(field, false)).map(it => text.slice(0, it.number()) + it.rest());
        return {
            text, labels: [text, ...shorter], isWide: (flags & WIDE) !== 0, colour, function: own, sums, line: ofLine,
            place, presence: flags & NEW ? 'new' : flags & GONE ? 'gone' : '',
        };
    });
}

/**
 * @param {Reader} reader
 * @param {number} name
 * @returns {Call[]} those to and from that function
 */
export function readCalls(reader, name) {
    const calls = [];
    for (let caller = 0; reader.at < reader.text.length;) {
        caller = (reader.number() || caller + 1) - 1;
        const callee = reader.number() - 1;
        if (caller === name || callee === name) {
            calls.push({ caller, callee, cost: reader.cost() });
            continue;
        }
        for (let numbers = reader.differential ? 2 : 1; numbers > 0; numbers--)
            reader.number();
    }
    return calls;
}
