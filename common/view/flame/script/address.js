// The state of the page, as it stands in the URL:
//
//     #zoom=Shop.tax&at=120.7&search=alloc&invert=1
//
// `at` has a stack that passes through the frame, its depth, and, if neighbours share the zoom, how
// many they are. Where it is missing, or is from another profile, the name alone decides.

import { Search } from './search.js';

/** @import { Frame, Tree } from './tree.js' */

/**
 * @typedef {object} State
 * @property {string} [zoom]
 * @property {string} [at]
 * @property {string} [search]
 * @property {string} [invert]
 * @property {string} [unfold]
 * @property {string} [widths]
 */

/** @returns {State} */
export function readAddress() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * @param {State} state
 * @param {number | undefined} scrolled if Back is to return to the state before, how far that was
 */
export function writeAddress(state, scrolled) {
    const hash = `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
    if (hash === (location.hash || '#'))
        return;
    if (scrolled !== undefined)
        history.replaceState(scrolled, '');
    history[scrolled === undefined ? 'replaceState' : 'pushState'](null, '', hash);
}

/**
 * @param {Tree} tree
 * @param {Frame[]} focus
 * @returns {State}
 */
export function stateOfFocus(tree, focus) {
    const [{ name, stacks, depth }] = focus;
    if (depth === 0)
        return { zoom: '', at: '' };
    const at = `${stacks[0]}.${depth}${focus.length > 1 ? `.${focus.length}` : ''}`;
    return { zoom: tree.profile.names[name].text, at };
}

/**
 * @param {Tree} tree
 * @param {State} state
 * @returns {Frame[]}
 */
export function focusOfState(tree, { zoom, at = '' }) {
    if (!zoom)
        return [tree.root];
    const [stack, depth, count] = at.split('.').map(Number), frame = tree.find(stack, depth);
    if (!frame?.parent || tree.profile.names[frame.name].text !== zoom)
        return [new Search(tree.profile, zoom).matches(tree, [tree.root]).next().value ?? tree.root];
    const neighbours = tree.childrenOf(frame.parent), first = neighbours.indexOf(frame);
    return neighbours.slice(first, first + (count > 1 ? count : 1));
}
