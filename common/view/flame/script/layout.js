// Where the frames go, for one zoom and one width of the window.
//
//     row 0   all                                       callers of the focus, at full width
//     row 1   57 frames                                 a band: a run of folded frames
//     row 2   evalOmega                                 the focus
//     row 3   solve                  | mk  | 12 more    the rest: frames too narrow to draw

/** @import { Frame, Tree } from './tree.js' */

/**
 * @typedef {object} Box
 * @property {'frame' | 'band' | 'rest'} kind
 * @property {Frame[]} frames a band's from the top, and the rest's from the left
 * @property {number} row
 * @property {number} x in pixels
 * @property {number} width
 */

/**
 * @typedef {object} View
 * @property {Tree} tree
 * @property {Frame[]} focus neighbours under one parent, which fill the width
 * @property {number} width in pixels
 * @property {number} narrowest frame that is drawn by itself
 * @property {(frame: Frame) => boolean} folds
 */

/**
 * @typedef {object} Layout
 * @property {Box[][]} rows each from the left
 * @property {number} focusRow
 * @property {boolean} isWhole whether no row is missing at the end
 */

// A block of the rest is at most this part of the width, so that a click on it always gains.
const MOST_REST = 1 / 8;
// The pixels of the rest of the focus, however little it holds, since no other zoom would show it.
const LEAST_REST = 8;

/**
 * @param {View} view
 * @returns {Box[]} the first is the outermost
 */
function boxCallers({ focus, width, folds }) {
    /** @type {Box[]} */
    const boxes = [];
    for (let frame = focus[0].parent; frame; frame = frame.parent) {
        const last = boxes.at(-1);
        if (folds(frame) && last?.kind === 'band')
            last.frames.push(frame);
        else
            boxes.push({ kind: folds(frame) ? 'band' : 'frame', frames: [frame], row: 0, x: 0, width });
    }
    return boxes.reverse().map((box, row) => ({
        ...box, row, frames: box.frames.reverse(), kind: box.frames.length > 1 ? 'band' : 'frame',
    }));
}

/**
 * @param {View} view
 * @param {Frame[]} frames side by side
 * @param {{row: number, x: number, scale: number}} start
 * @returns {Box[]}
 */
function boxNeighbours(view, frames, { row, x, scale }) {
    /** @type {Box[]} */
    const boxes = [];
    for (const frame of frames) {
        const width = frame.weight * scale, last = boxes.at(-1);
        if (width < view.narrowest && last?.kind === 'rest' && last.width < view.width * MOST_REST) {
            last.frames.push(frame);
            last.width += width;
        } else {
            boxes.push({ kind: width < view.narrowest ? 'rest' : 'frame', frames: [frame], row, x, width });
        }
        x += width;
    }
    const last = boxes.at(-1), { focus } = view;
    if (last?.kind === 'rest' && (frames === focus || (focus.length === 1 && frames[0].parent === focus[0])))
        last.width = Math.max(last.width, LEAST_REST);
    return boxes.filter(box => box.width >= view.narrowest);
}

/**
 * Makes a band of the box if a run of folded frames begins there.
 * @param {View} view
 * @param {Box} box
 */
function extendBand({ tree, folds }, box) {
    for (let frame = box.frames[0]; folds(frame);) {
        frame = tree.childrenOf(frame)[0];
        if (!frame || !folds(frame))
            return;
        box.kind = 'band';
        box.frames.push(frame);
    }
}

/**
 * @param {View} view
 * @param {Box} box a frame or a band
 * @param {number} scale
 * @returns {Box[]} what comes beneath its last frame, and then what branches off the others
 */
function boxChildren(view, box, scale) {
    const last = box.frames.length - 1;
    return box.frames.map((frame, i) => {
        const children = view.tree.childrenOf(frame);
        const x = i === last ? box.x : box.x + children[0].weight * scale;
        const own = i === last ? children : children.slice(1);
        return own.length ? boxNeighbours(view, own, { row: box.row + 1, x, scale }) : [];
    }).reverse().flat();
}

/**
 * @param {View} view
 * @param {number} mostRows beneath the callers
 * @returns {Layout}
 */
export function layOut(view, mostRows) {
    const rows = boxCallers(view).map(box => [box]), focusRow = rows.length;
    const scale = view.width / view.focus.reduce((sum, frame) => sum + frame.weight, 0);
    let row = boxNeighbours(view, view.focus, { row: focusRow, x: 0, scale });
    while (row.length > 0 && rows.length < focusRow + mostRows) {
        rows.push(row);
        row = row.filter(box => box.kind !== 'rest').flatMap(box => {
            extendBand(view, box);
            return boxChildren(view, box, scale);
        });
    }
    return { rows, focusRow, isWhole: row.length === 0 };
}

/**
 * Puts a function's callers above it. Their first row is the function, which the callees have too.
 * @param {Layout} callees
 * @param {Layout} callers
 * @returns {Layout}
 */
export function stackLayouts(callees, callers) {
    const above = callers.rows.slice(1).reverse();
    const rows = [...above, ...callees.rows].map((boxes, row) => boxes.map(box => ({ ...box, row })));
    return { rows, focusRow: above.length + callees.focusRow - callers.focusRow, isWhole: callees.isWhole };
}
