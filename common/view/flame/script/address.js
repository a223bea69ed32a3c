// The state of the page, as it stands in the URL:
//
//     #zoom=Shop.tax&at=120.7&search=alloc&invert=1
//     #function=Shop.tax&table=self
//
// `at` has a node of the frame, its depth, and, if neighbours share the zoom, how many they are. Where
// it is missing, or is from another profile, the name alone decides.

/**
 * @typedef {object} State
 * @property {string} [zoom]
 * @property {string} [at]
 * @property {string} [callers] the zoom is among the callers of `function`
 * @property {string} [within] the zoom of the forward view, while another view is shown
 * @property {string} [withinAt]
 * @property {string} [invert]
 * @property {string} [function] whose callers and callees are shown
 * @property {string} [namesake] how many functions of that name come before it
 * @property {string} [table] the column by which the table is sorted, if it is shown
 * @property {string} [search]
 * @property {string} [unfold]
 * @property {string} [widths]
 * @property {string} [theme]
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
    if (scrolled === undefined) {
        history.replaceState(history.state, '', hash);
    } else {
        history.replaceState(scrolled, '');
        history.pushState(null, '', hash);
    }
}
