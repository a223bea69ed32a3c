// What the page says of a box and of a search.

import { LEFT_OUT } from './profile.js';
import { counted, percent } from './text.js';

/** @import { Box } from './layout.js' */
/** @import { Cost, Profile } from './profile.js' */
/** @import { Search } from './search.js' */
/** @import { Figures } from './text.js' */
/** @import { Frame, Tree } from './tree.js' */

/**
 * @param {Frame[]} frames
 * @returns {Cost}
 */
function totalOf(frames) {
    return frames.map(frame => frame.total).reduce((a, b) => (
        { before: a.before + b.before, after: a.after + b.after, both: a.both + b.both }));
}

/**
 * @param {Pick<Box, 'kind' | 'frames'>} box
 * @returns {Cost}
 */
export function costOfBox({ kind, frames }) {
    return kind === 'rest' ? totalOf(frames) : frames[0].total;
}

/**
 * @param {Profile} profile
 * @param {Pick<Box, 'kind' | 'frames'>} box
 * @returns {string}
 */
export function nameOfBox({ names }, { kind, frames }) {
    const first = names[frames[0].name].text, last = names[frames[frames.length - 1].name].text;
    if (frames.length === 1)
        return first;
    if (kind === 'rest')
        return `${counted(frames.length, 'narrow frame')}, of which the widest is ${first}`;
    return `${counted(frames.length, 'folded frame')}, from ${first} to ${last}`;
}

/**
 * @param {Tree} tree
 * @param {Figures} figures
 * @param {Frame} frame
 * @returns {string[]} the costs of its name in all stacks, at any line
 */
function everywhere({ profile }, figures, { name }) {
    const same = profile.names.map(({ bare }) => bare === profile.names[name].bare);
    const where = profile.isCut ? 'anywhere, at least' : 'anywhere';
    return [
        `Total ${where}: ${figures.line(profile.costOf(profile.stacksWith(it => same[it])))}`,
        `Self ${where}: ${figures.line(profile.costOf(profile.stacksEndingIn(it => same[it])))}`,
    ];
}

/**
 * @param {Tree} tree
 * @param {Figures} figures
 * @param {Pick<Box, 'kind' | 'frames'>} box
 * @param {Frame[]} focus
 * @returns {string[]} phrases
 */
export function describeBox(tree, figures, box, focus) {
    const [frame] = box.frames, cost = costOfBox(box);
    const isOne = box.frames.length === 1 && frame.parent !== null;
    const phrases = [`${tree.inverted && isOne ? 'On this path' : 'Total'}: ${figures.line(cost)}`];
    if (isOne && !tree.inverted)
        phrases.push(`Self: ${figures.line(tree.selfOf(frame))}`);
    if (focus[0].parent && frame.depth >= focus[0].depth && !tree.profile.differential)
        phrases.push(`${percent(cost.after, totalOf(focus).after)} of the zoom`);
    if (isOne && tree.profile.names[frame.name].text === LEFT_OUT)
        phrases.push('Frames that the file had no room for; collapsed2svg --budget keeps more');
    else if (isOne)
        phrases.push(...everywhere(tree, figures, frame));
    return phrases;
}

/**
 * @param {Search} search
 * @param {Figures} figures
 * @param {Frame[]} focus
 * @returns {string}
 */
export function describeSearch(search, figures, focus) {
    const { profile } = search;
    const parts = [search.count ? `Matched: ${figures.line(search.cost)}` : 'No match'];
    if (search.count && focus[0].parent && !profile.differential)
        parts.push(`${percent(search.costIn(focus).after, totalOf(focus).after)} of the zoom`);
    if (search.count)
        parts.push(counted(search.count, search.isWhole ? 'exact name' : 'name'));
    if (search.strays)
        parts.push('write \\[ for the text alone');
    if (profile.isCut)
        parts.push(`${LEFT_OUT} frames may hold more`);
    return parts.join(' · ');
}

/**
 * @param {Tree} tree
 * @param {string | undefined} missing a name that the URL asks for in vain
 * @returns {string}
 */
export function describeView({ inverted, profile }, missing) {
    if (missing)
        return `There is no ${missing} here to zoom to.`;
    if (!inverted)
        return 'Click a frame to zoom. Callees are beneath their callers.';
    const caveat = profile.isCut ? ` Each may have more in ${LEFT_OUT}.` : '';
    return `Inverted: frames by self cost, with their callers beneath.${caveat}`;
}
