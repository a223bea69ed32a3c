// The words and figures on the graph. ../text.c writes the same for the picture.

/** @import { Cost, Name } from './profile.js' */

const LEAST_CELLS = 4, LEAST_TAIL = 8;
const SIZES = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];

/**
 * @param {string} character
 * @returns {number}
 */
function cellsOfOne(character) {
    return character < '\u0900' || (character >= '\u1d00' && character < '\u2300') ? 1 : 2;
}

/**
 * @param {string} text
 * @returns {number}
 */
function cellsOf(text) {
    let cells = 0;
    for (const character of text)
        cells += cellsOfOne(character);
    return cells;
}

/**
 * @param {string} text
 * @param {number} cells
 * @returns {string} an ellipsis, and as much of the end of the text as fits with it
 */
function endOf(text, cells) {
    let needed = cellsOf(text), start = 0;
    for (const character of text) {
        if (needed < cells)
            break;
        needed -= cellsOfOne(character);
        start += character.length;
    }
    return `…${text.slice(text[start] === '.' ? start + 1 : start)}`;
}

/**
 * @param {Name} name
 * @param {number} cells of a monospaced font
 * @returns {string} as much as fits, with the end that sets it apart
 */
export function label({ text, tail }, cells) {
    if (cellsOf(text) <= cells)
        return text;
    const core = text.slice(0, text.length - tail), spare = cells - cellsOf(core);
    if (spare < 0)
        return cells < LEAST_CELLS ? '' : endOf(core, cells);
    if (text[core.length] === ' ' && spare >= LEAST_TAIL)
        return `${core} ${endOf(text.slice(core.length), spare - 1)}`;
    return spare ? `${core}…` : core;
}

/**
 * @param {bigint} number in units of 10^-decimals
 * @param {number} decimals
 * @returns {string}
 */
function grouped(number, decimals) {
    const digits = String(number).padStart(decimals + 1, '0'), point = digits.length - decimals;
    const whole = digits.slice(0, point).replace(/\B(?=(...)+$)/g, ',');
    return decimals ? `${whole}.${digits.slice(point)}` : whole;
}

/**
 * @param {bigint} number in units of 10^-decimals
 * @param {number} decimals
 * @returns {string} with no zero at the end of its fraction
 */
function inFull(number, decimals) {
    const text = grouped(number, decimals);
    return decimals ? text.replace(/\.?0*$/, '') : text;
}

/**
 * @param {bigint} bytes in units of 10^-decimals
 * @param {number} decimals
 * @returns {string} as unit_add_amount writes it
 */
function sizeOf(bytes, decimals) {
    for (let size = 0, one = 10n ** BigInt(decimals); ; size++, one *= 1024n) {
        const hundredths = (bytes * 100n + one / 2n) / one;
        if (hundredths / 100n < 1024n)
            return `${size ? grouped(hundredths, 2) : inFull(bytes, decimals)} ${SIZES[size]}`.replace(',', '');
    }
}

/**
 * @param {bigint} part
 * @param {bigint} whole
 * @returns {string}
 */
export function percent(part, whole) {
    return `${grouped((part * 10000n + whole / 2n) / (whole || 1n), 2)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
    return `${grouped(BigInt(count), 0)} ${noun}${count === 1 ? '' : 's'}`;
}

export class Figures {
    /**
     * @param {import('./profile.js').Profile} profile
     * @param {DOMStringMap} unit
     */
    constructor(profile, { unit = '', multiple = '1', decimals = '0' }) {
        this.profile = profile;
        this.unit = unit;
        this.multiple = BigInt(multiple);
        this.decimals = Number(decimals);
    }

    /**
     * @param {bigint} cost
     * @returns {string}
     */
    amount(cost) {
        if (this.unit === 'bytes')
            return sizeOf(cost, this.decimals);
        return `${inFull(cost * this.multiple, this.decimals)} ${this.unit}`;
    }

    /**
     * @param {Cost} cost
     * @returns {string}
     */
    share({ after }) {
        return `${this.amount(after)}, ${percent(after, this.profile.total.after)}`;
    }

    /**
     * @param {Cost} cost
     * @returns {string}
     */
    change({ before, after }) {
        if (before === after)
            return 'no change';
        if (!before || !after)
            return after ? 'new' : 'gone';
        const sign = after > before ? '+' : '-', change = after > before ? after - before : before - after;
        return `${sign}${this.amount(change)}, ${sign}${percent(change, before)}`;
    }

    /**
     * @param {string} name
     * @param {Cost} cost
     * @returns {string}
     */
    title(name, cost) {
        const title = `${name} (${this.share(cost)})`;
        if (!this.profile.differential)
            return title;
        return `${title}\nbefore: ${this.amount(cost.before)}; ${this.change(cost)}`;
    }

    /**
     * @param {Cost} cost
     * @returns {string} all that there is to say of it, on one line
     */
    line(cost) {
        if (!this.profile.differential)
            return this.share(cost);
        if (cost.before === cost.after)
            return `${this.share(cost)} (no change)`;
        return `${this.amount(cost.before)} before, ${this.amount(cost.after)} after (${this.change(cost)})`;
    }
}
