// The frames of a view that match a search and lie beneath no other match, the widest first.

/** @import { Search } from './search.js' */
/** @import { Frame, Tree } from './tree.js' */

// The other views make their frames as they go, so they only look this many matches ahead.
const LOOK_AHEAD = 10;

/**
 * @param {Search} search
 * @param {Tree[]} trees
 * @returns {Generator<Frame, undefined>}
 */
function* widestFirst(search, trees) {
    /** @type {Frame[]} the widest last */
    const waiting = trees.map(tree => tree.root);
    for (let frame; (frame = waiting.pop());) {
        if (frame.parent && search.picked[frame.name]) {
            yield frame;
            continue;
        }
        for (const child of frame.tree.childrenOf(frame).filter(it => search.touches(it)).reverse()) {
            let low = 0;
            for (let high = waiting.length; low < high;) {
                const middle = (low + high) >> 1;
                [low, high] = waiting[middle].weight > child.weight ? [low, middle] : [middle + 1, high];
            }
            waiting.splice(low, 0, child);
        }
    }
}

// For any view.
class FrameMatches {
    /**
     * @param {Search} search
     * @param {Tree[]} trees
     */
    constructor(search, trees) {
        this.rest = widestFirst(search, trees);
        /** @type {Frame[]} */
        this.found = [];
        this.isWhole = false;
        this.hasAny = trees.some(tree => tree.childrenOf(tree.root).some(frame => search.touches(frame)));
    }

    /** @returns {number} as far as it is known */
    get count() {
        return this.found.length;
    }

    /**
     * @param {number} index
     * @returns {Frame | undefined}
     */
    at(index) {
        while (!this.isWhole && this.found.length <= index + LOOK_AHEAD) {
            const { value } = this.rest.next();
            if (value)
                this.found.push(value);
            this.isWhole = !value;
        }
        return this.found[index];
    }

    /**
     * @param {Frame[]} focus
     * @returns {number} the first match that is one of those or beneath one, or else -1
     */
    indexWithin(focus) {
        this.at(0);
        return this.found.findIndex(match => {
            let frame = match;
            while (frame.parent && frame.depth > focus[0].depth)
                frame = frame.parent;
            return focus.includes(frame);
        });
    }
}

// The forward view's frames are the profile's nodes, so it can count them all at once.
class NodeMatches {
    /**
     * @param {Search} search
     * @param {Tree} tree
     */
    constructor(search, tree) {
        const { profile, measure } = tree;
        this.tree = tree;
        this.nodes = search.outermost
            .map(node => ({ node, weight: Number(profile.costOf(profile.only(node), true)[measure]) }))
            .filter(it => it.weight > 0).sort((a, b) => b.weight - a.weight).map(it => it.node);
        this.count = this.nodes.length;
        this.isWhole = true;
        this.hasAny = this.count > 0;
    }

    /** @type {FrameMatches['at']} */
    at(index) {
        return index in this.nodes ? this.tree.find(this.nodes[index], Infinity) : undefined;
    }

    /** @type {FrameMatches['indexWithin']} */
    indexWithin(focus) {
        const { end } = this.tree.profile, firsts = focus.map(frame => frame.nodes[0]);
        return this.nodes.findIndex(node => firsts.some(first => first <= node && node < end[first]));
    }
}

/** @typedef {FrameMatches | NodeMatches} Matches */

/**
 * @param {Search} search
 * @param {Tree[]} trees of one view
 * @returns {Matches}
 */
export function findMatches(search, trees) {
    return trees[0].kind === 'forward' ? new NodeMatches(search, trees[0]) : new FrameMatches(search, trees);
}

/**
 * @param {Matches} matches
 * @param {Frame[]} focus
 * @returns {number} which of them the zoom is on, or else -1
 */
export function currentMatch(matches, focus) {
    if (focus.length > 1 || !focus[0].parent)
        return -1;
    const index = matches.indexWithin(focus);
    return matches.at(index) === focus[0] ? index : -1;
}
