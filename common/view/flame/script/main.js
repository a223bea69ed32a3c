// Puts a page that can be clicked in the place of the picture.
//
//     profile  reads the data                 layout  places frames in rows
//     tree     frames, forward or inverted    brush   makes elements of them, with dom
//     search   matches a pattern              canvas  scrolls, and draws the rows in sight
//     address  the state in the URL           page    the controls
//     viewer   the actions                    text    labels and figures
//     main     binds them to mouse and keys   words   sentences of those
//
// The Makefile joins the files into one, this one last, without their imports, exports and comments.
// So an import takes one line, a name is declared in one file only, and no other file runs code
// that needs another's.

import { readAddress } from './address.js';
import { Profile } from './profile.js';
import { Viewer } from './viewer.js';

function switchTheme() {
    const root = document.documentElement, isDark = getComputedStyle(root).colorScheme === 'dark';
    root.classList.remove('auto', 'light', 'dark');
    root.classList.add(isDark ? 'light' : 'dark');
}

/** @param {Viewer} viewer */
function bindPointer(viewer) {
    const { canvas, page } = viewer, { buttons } = page;
    canvas.element.addEventListener('click', event => {
        // By the second of a double click, another frame is under the mouse.
        if (event.detail < 2)
            viewer.zoom(canvas.boxOf(event));
    });
    canvas.sheet.addEventListener('selectstart', event => event.preventDefault());
    canvas.element.addEventListener('mousemove', event => viewer.hover(canvas.boxOf(event)));
    page.search.addEventListener('input', () => viewer.change({ search: page.search.value }, false));
    page.widths.addEventListener('change', () => viewer.measure(page.widths.value));
    buttons.next.addEventListener('click', () => viewer.nextMatch());
    buttons.reset.addEventListener('click', () => viewer.reset(true));
    buttons.invert.addEventListener('click', () => viewer.invert());
    buttons.unfold.addEventListener('click', () => viewer.unfold());
    buttons.theme.addEventListener('click', switchTheme);
    buttons.keys.addEventListener('click', () => page.toggleHelp());
    // A button that kept the focus would take the Enter that is meant for a frame.
    for (const each of Object.values(buttons))
        each.addEventListener('pointerup', () => canvas.element.focus());
}

/** @param {Viewer} viewer */
function bindKeys(viewer) {
    const { canvas, page } = viewer;
    /** @type {Record<string, (() => void) | undefined>} */
    const inSearch = {
        Enter: () => viewer.nextMatch(),
        ArrowDown: () => canvas.element.focus(),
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
        Escape: () => (page.help.hidden ? viewer.reset(false) : page.toggleHelp()),
        n: () => viewer.nextMatch(),
        i: () => viewer.invert(),
        u: () => viewer.unfold(),
        t: switchTheme,
    };
    /** @type {typeof inSearch} */
    const inGraph = {
        ...elsewhere,
        Enter: () => viewer.zoom(canvas.pointer),
        ArrowUp: () => viewer.move(-1, 0),
        ArrowDown: () => viewer.move(1, 0),
        ArrowLeft: () => viewer.move(0, -1),
        ArrowRight: () => viewer.move(0, 1),
    };
    window.addEventListener('keydown', event => {
        const { key, target } = event;
        const isControl = target instanceof HTMLButtonElement || target === page.widths;
        let action = (target === page.search ? inSearch : isControl ? elsewhere : inGraph)[key];
        if (event.ctrlKey || event.metaKey || event.altKey)
            action = key === 'f' && !event.altKey ? elsewhere['/'] : undefined;
        if (action && !event.isComposing) {
            event.preventDefault();
            action();
        }
    });
}

function start() {
    const root = document.documentElement, data = root.querySelector('metadata');
    if (!data)
        return;
    const profile = new Profile(data.textContent, root.classList.contains('differential'));
    const viewer = new Viewer(profile, data.dataset);
    document.getElementById('picture')?.replaceWith(viewer.page.element);
    root.removeAttribute('viewBox');
    root.classList.add('live');
    bindPointer(viewer);
    bindKeys(viewer);
    window.addEventListener('popstate', () => viewer.show(readAddress(), history.state));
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
