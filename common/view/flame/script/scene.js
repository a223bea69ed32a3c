// From the state of the page to what it shows, and back.

import { findMatches } from './matches.js';
import { makeSandwich } from './sandwich.js';
import { Search } from './search.js';
import { InvertedTree, Tree } from './tree.js';

/** @import { State } from './address.js' */
/** @import { Cost } from './data.js' */
/** @import { Matches } from './matches.js' */
/** @import { Profile } from './profile.js' */
/** @import { Frame } from './tree.js' */

/**
 * @typedef {object} Scene
 * @property {Tree[]} trees the one that grows down, and in a sandwich the callers, which grow up
 * @property {Frame[]} focus neighbours in one of them, which fill the width
 * @property {Frame[]} within the zoom of the forward view
 * @property {Search | null} search
 * @property {Matches | null} matches
 * @property {boolean} unfolded
 * @property {string} missing a name that the URL asks for in vain
 */

/**
 * @param {Frame[]} focus
 * @returns {State}
 */
export function stateOfFocus(focus) {
    const [{ tree, name, nodes, depth, parent }] = focus;
    if (!parent)
        return { zoom: '', at: '', callers: '' };
    // A frame that stands for what is left out has no node, and is found from its parent.
    const place = nodes.length ? `${nodes[0]}.${depth}` : `${tree.childrenOf(tree.root).indexOf(parent)}.0`;
    const at = `${place}${focus.length > 1 ? `.${focus.length}` : ''}`;
    return { zoom: tree.profile.names[name].text, at, callers: tree.kind === 'callers' ? '1' : '' };
}

/**
 * @param {Tree} tree
 * @param {string | undefined} zoom
 * @param {string | undefined} at
 * @returns {Frame[]}
 */
function findFocus(tree, zoom, at = '') {
    if (!zoom)
        return [tree.root];
    const [node, depth, count] = at.split('.').map(Number);
    /** @type {(frame: Frame | undefined) => boolean} */
    const isNamed = frame => Boolean(frame?.parent) && tree.profile.names[frame?.name ?? 0].text === zoom;
    const frame = depth === 0 ? tree.childrenOf(tree.childrenOf(tree.root)[node] ?? tree.root).find(isNamed)
        : tree.find(node, depth);
    if (!frame?.parent || !isNamed(frame))
        return [findMatches(new Search(tree.profile, zoom), [tree]).at(0) ?? tree.root];
    const neighbours = tree.childrenOf(frame.parent), first = neighbours.indexOf(frame);
    return neighbours.slice(first, first + (count > 1 ? count : 1));
}

/**
 * @param {Profile} profile
 * @param {string} text
 * @returns {number[]} the functions that have this name
 */
function functionsNamed(profile, text) {
    return profile.functions().filter(name => profile.names[name].text === text);
}

/**
 * @param {Profile} profile
 * @param {string} text a function's name, or else a pattern, as in a URL that was typed
 * @param {number} namesake
 * @returns {number | undefined} for a pattern, the costliest function that matches
 */
function findFunction(profile, text, namesake) {
    /** @type {(name: number) => number} */
    const cost = name => Number(profile.sumsOf(name).inclusive.both);
    return functionsNamed(profile, text)[namesake] ??
        [...new Search(profile, text).functions].filter(cost).sort((a, b) => cost(b) - cost(a))[0];
}

/**
 * @param {Profile} profile
 * @param {number} name of a function
 * @returns {State}
 */
export function stateOfFunction(profile, name) {
    const { text } = profile.names[name];
    return { function: text, namesake: String(functionsNamed(profile, text).indexOf(name) || '') };
}

// Keeps what it has made for as long as the state allows.
export class SceneMaker {
    /**
     * @param {Profile} profile
     * @param {boolean} startsUnfolded
     */
    constructor(profile, startsUnfolded) {
        this.profile = profile;
        this.startsUnfolded = startsUnfolded;
        /** @type {Map<string, {inputs: unknown[], made: unknown}>} */
        this.kept = new Map();
    }

    /**
     * @template Made
     * @param {string} part
     * @param {unknown[]} inputs all that it depends on
     * @param {() => Made} make
     * @returns {Made}
     */
    keep(part, inputs, make) {
        if (!this.kept.get(part)?.inputs.every((input, i) => input === inputs[i]))
            this.kept.set(part, { inputs, made: make() });
        return /** @type {Made} */ (this.kept.get(part)?.made);
    }

    /**
     * @param {State} state
     * @param {Cost} total of the view
     * @returns {keyof Cost}
     */
    measureOf({ widths }, total) {
        const isSide = this.profile.differential && (widths === 'before' || widths === 'after');
        return isSide && total[widths] ? widths : 'both';
    }

    /**
     * @param {State} state
     * @param {Frame[]} within
     * @returns {Tree[] | null} those of the sandwich or the inverted view
     */
    otherTrees(state, within) {
        const { profile } = this;
        const name = state.function && findFunction(profile, state.function, Number(state.namesake ?? 0));
        if (name) {
            const measure = this.measureOf(state, profile.sumsOf(name).inclusive);
            return this.keep('sandwich', [name, measure], () => makeSandwich(profile, name, measure));
        }
        if (state.invert !== '1')
            return null;
        return this.keep('inverted', [within[0], within.length], () => [new InvertedTree(within)]);
    }

    /**
     * @param {State} state
     * @returns {Scene}
     */
    make(state) {
        const { profile } = this, measure = this.measureOf(state, profile.total), pattern = state.search?.trim();
        const forward = this.keep('forward', [measure], () => [new Tree(profile, measure)]);
        const within = findFocus(forward[0], state.within, state.withinAt);
        const trees = this.otherTrees(state, within) ?? forward;
        const focus = findFocus((state.callers && trees[1]) || trees[0], state.zoom, state.at);
        const search = this.keep('search', [pattern], () => (pattern ? new Search(profile, pattern) : null));
        return {
            trees, focus, within, search,
            matches: this.keep('matches', [search, trees], () => search && findMatches(search, trees)),
            unfolded: state.unfold ? state.unfold === '1' : this.startsUnfolded,
            missing: (trees.length < 2 && state.function) || (!focus[0].parent && state.zoom) || '',
        };
    }
}
