// Puts a page that can be clicked in the place of the picture.
//
//     data      reads the file's text             layout  places frames in rows
//     profile   its tree, and costs in that       brush   makes elements of them, with dom
//     tree      frames, forward or inverted       canvas  scrolls, and draws the rows in sight
//     sandwich  a function's callers and callees  table   lists the functions
//     search    the names that a pattern picks    page    the controls
//     matches   their frames, in order            text    labels and figures
//     address   the state in the URL              change  judges a differential's costs
//     scene     what a state shows                words   sentences of those
//     viewer    the actions                       main    binds them to mouse and keys
//
// The Makefile joins the files into one, without their imports, exports and comments. tree.js comes
// first, since others extend its class, and this file comes last. So an import takes one line, a name
// is declared in one file only, and no other file runs code that needs another's.

import { readAddress } from './address.js';
import { Profile } from './profile.js';
import { Viewer } from './viewer.js';

/** @param {Viewer} viewer */
function bindPointer(viewer) {
    const { canvas, page } = viewer, { buttons } = page;
    canvas.element.addEventListener('click', event => {
        const box = canvas.boxOf(event);
        // By the second of a double click, another frame is under the mouse.
        if (event.detail > 1 || !box)
            return;
        if (event.shiftKey)
            viewer.showFunction(box.frames[0].name);
        else
            viewer.zoom(box);
    });
    canvas.sheet.addEventListener('selectstart', event => event.preventDefault());
    canvas.element.addEventListener('mousemove', event => viewer.hover(canvas.boxOf(event)));
    canvas.element.addEventListener('mouseleave', () => viewer.hover(undefined));
    page.search.addEventListener('input', () => viewer.change({ search: page.search.value }, false));
    /** @type {Record<keyof typeof buttons, () => void>} */
    const actions = {
        previous: () => viewer.stepMatch(-1),
        next: () => viewer.stepMatch(1),
        both: () => viewer.measure('both'),
        before: () => viewer.measure('before'),
        after: () => viewer.measure('after'),
        reset: () => viewer.reset(),
        functions: () => viewer.toggleTable(),
        callers: () => viewer.toggleCallers(undefined),
        invert: () => viewer.invert(),
        unfold: () => viewer.unfold(),
        theme: () => viewer.switchTheme(),
        keys: () => page.toggleHelp(),
    };
    for (const [id, action] of Object.entries(actions)) {
        const each = buttons[/** @type {keyof typeof buttons} */ (id)];
        each.addEventListener('click', action);
        // A button that kept the focus would take the Enter that is meant for a frame.
        each.addEventListener('pointerup', () => canvas.element.focus());
    }
}

/** @param {Viewer} viewer */
function bindKeys(viewer) {
    const { canvas, page, table } = viewer;
    /** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
    const inSearch = {
        Enter: event => viewer.stepMatch(event.shiftKey ? -1 : 1),
        ArrowDown: () => (table.element.hidden ? canvas.element.focus() : table.moveFocus(1)),
        Escape: () => {
            viewer.change({ search: '' }, false);
            canvas.element.focus();
        },
    };
    /** @type {typeof inSearch} */
    const elsewhere = {
        '/': () => {
            page.search.focus();
            page.search.select();
        },
        '?': () => page.toggleHelp(),
        Escape: () => (page.help.hidden ? viewer.stepOut() : page.toggleHelp()),
        n: () => viewer.stepMatch(1),
        N: () => viewer.stepMatch(-1),
        c: () => viewer.toggleCallers(canvas.pointer),
        f: () => viewer.toggleTable(),
        i: () => viewer.invert(),
        u: () => viewer.unfold(),
        t: () => viewer.switchTheme(),
        ArrowUp: () => viewer.move(-1, 0),
        ArrowDown: () => viewer.move(1, 0),
        ArrowLeft: () => viewer.move(0, -1),
        ArrowRight: () => viewer.move(0, 1),
    };
    const inTable = { ...elsewhere, ArrowUp: () => table.moveFocus(-1), ArrowDown: () => table.moveFocus(1) };
    const inGraph = { ...elsewhere, Enter: () => viewer.zoom(canvas.pointer) };
    window.addEventListener('keydown', event => {
        const { key, target } = event;
        /** @type {typeof inSearch} */
        let actions = target === page.search ? inSearch : inGraph;
        if (target instanceof HTMLButtonElement)
            actions = table.element.contains(target) ? inTable : elsewhere;
        let action = actions[key];
        if (event.ctrlKey || event.metaKey || event.altKey)
            action = key === 'f' && !event.altKey ? elsewhere['/'] : undefined;
        if (action && !event.isComposing) {
            event.preventDefault();
            action(event);
        }
    });
}

function start() {
    const root = document.documentElement, data = root.querySelector('metadata');
    if (!data)
        return;
    const least = BigInt(document.getElementById('least')?.textContent ?? 0);
    const profile = new Profile(data.textContent, root.classList.contains('differential'), least);
    const viewer = new Viewer(profile, data.dataset);
    document.getElementById('picture')?.replaceWith(viewer.page.element);
    root.removeAttribute('viewBox');
    root.classList.add('live');
    bindPointer(viewer);
    bindKeys(viewer);
    window.addEventListener('popstate', () => viewer.restore());
    viewer.show(readAddress(), null);
    if (window === window.top)
        viewer.canvas.element.focus();
}

// The picture comes after the script, and the browser is spared laying it out. If the script fails,
// the picture is still there. Pasted into a page of HTML, it stays a picture.
if (document.documentElement instanceof SVGSVGElement) {
    document.documentElement.classList.add('waiting');
    document.addEventListener('DOMContentLoaded', () => {
        try {
            start();
        } finally {
            document.documentElement.classList.remove('waiting');
        }
    });
}
