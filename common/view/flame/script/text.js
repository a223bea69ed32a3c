// The labels and figures on the graph. ../text.c writes the same for the picture.

/** @import { Change } from './change.js' */
/** @import { Cost, Name } from './data.js' */

const LEAST_CHARACTERS = 3;
const SIZES = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'], TIMES = ['ns', 'us', 'ms', 's'];

/**
 * @param {Name} name
 * @param {number} cells of a monospaced font
 * @returns {string} the first of its labels that fits, or else the end of the last
 */
export function label({ labels, isWide }, cells) {
    const room = isWide ? Math.floor(cells / 2) : cells;
    const last = [...labels[labels.length - 1]], fitting = labels.findIndex(it => [...it].length <= room);
    if (fitting >= 0)
        return labels[fitting] + (fitting > 0 && fitting === labels.length - 1 && last.length < room ? '…' : '');
    if (room < LEAST_CHARACTERS || cells <= LEAST_CHARACTERS)
        return '';
    return `…${last.slice(1 - room).join('').replace(/^\./, '')}`;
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
 * @returns {string} as amount_add writes it
 */
function sizeOf(bytes, decimals) {
    for (let size = 0, one = 10n ** BigInt(decimals); ; size++, one *= 1024n) {
        const hundredths = (bytes * 100n + one / 2n) / one;
        if (hundredths / 100n < 1024n)
            return `${size ? grouped(hundredths, 2) : inFull(bytes, decimals)} ${SIZES[size]}`;
    }
}

/**
 * @param {bigint} nanoseconds in units of 10^-decimals
 * @param {number} decimals
 * @returns {string} as amount_add writes it
 */
function timeOf(nanoseconds, decimals) {
    for (let unit = 0, one = 10n ** BigInt(decimals); ; unit++, one *= 1000n) {
        const steps = unit ? 100n : 1n, rounded = (nanoseconds * steps + one / 2n) / one;
        if (rounded < 1000n * steps || unit === TIMES.length - 1)
            return `${grouped(rounded, unit ? 2 : 0)} ${TIMES[unit]}`;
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
     * @param {DOMStringMap} scale
     */
    constructor(profile, { unit = '', nanoseconds = '0', decimals = '0', bytes, approximate = '' }) {
        this.profile = profile;
        this.unit = unit;
        this.nanoseconds = BigInt(nanoseconds);
        this.decimals = Number(decimals);
        this.isBytes = bytes !== undefined;
        // What stands before a function's cost.
        this.marks = {
            self: approximate.includes('self') ? '~' : '', inclusive: approximate.includes('inclusive') ? '~' : '',
        };
    }

    /**
     * @param {bigint} cost
     * @returns {string} a time or a size, or a count without its unit
     */
    number(cost) {
        if (this.nanoseconds)
            return timeOf(cost * this.nanoseconds, this.decimals);
        return (this.isBytes ? sizeOf : inFull)(cost, this.decimals);
    }

    /**
     * @param {bigint} cost
     * @returns {string}
     */
    amount(cost) {
        return this.unit ? `${this.number(cost)} ${this.unit}` : this.number(cost);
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
     * @param {Change} kind
     * @returns {string[]} the change as a number, and in percent or in a word
     */
    changeCells({ before, after }, kind) {
        const sign = after > before ? '+' : '-', change = after > before ? after - before : before - after;
        const words = { same: '', uncertain: '?', new: kind, gone: kind };
        const ratio = kind in words ? words[/** @type {keyof typeof words} */ (kind)]
            : before && `${sign}${percent(change, before)}`;
        return [change ? `${sign}${this.number(change)}` : '0', ratio || ''];
    }

    /**
     * @param {Cost} cost
     * @param {Change} kind
     * @returns {string}
     */
    change({ before, after }, kind) {
        if (kind === 'same' || kind === 'new' || kind === 'gone')
            return kind === 'same' ? 'no change' : kind;
        const sign = after > before ? '+' : '-', change = after > before ? after - before : before - after;
        const words = {
            changed: before ? `, ${sign}${percent(change, before)}` : '',
            uncertain: ', within sampling error', added: ', path added', removed: ', path removed',
        };
        return `${sign}${this.amount(change)}${words[kind]}`;
    }

    /**
     * @param {string} name
     * @param {Cost} cost
     * @param {Change} kind
     * @returns {string}
     */
    title(name, cost, kind) {
        const title = `${name} (${this.share(cost)})`;
        if (!this.profile.differential)
            return title;
        return `${title}\nbefore: ${this.amount(cost.before)}; ${this.change(cost, kind)}`;
    }

    /**
     * @param {Cost} cost
     * @param {Change} kind
     * @returns {string} all that there is to say of it, on one line
     */
    line(cost, kind) {
        if (!this.profile.differential)
            return this.share(cost);
        if (kind === 'same')
            return `${this.share(cost)} (no change)`;
        return `${this.amount(cost.before)} before, ${this.amount(cost.after)} after (${this.change(cost, kind)})`;
    }
}
