// What the user can do. Each action changes the state, and all that is shown follows from that.

import { focusOfState, readAddress, stateOfFocus, writeAddress } from './address.js';
import { Brush } from './brush.js';
import { Canvas } from './canvas.js';
import { Page } from './page.js';
import { Search } from './search.js';
import { Figures } from './text.js';
import { Tree } from './tree.js';
import { describeBox, describeSearch, describeView, nameOfBox } from './words.js';

/** @import { State } from './address.js' */
/** @import { Scene } from './canvas.js' */
/** @import { Box } from './layout.js' */
/** @import { Profile } from './profile.js' */
/** @import { Frame } from './tree.js' */

export class Viewer {
    /**
     * @param {Profile} profile
     * @param {DOMStringMap} settings
     */
    constructor(profile, settings) {
        this.profile = profile;
        this.startsUnfolded = 'unfolded' in settings;
        this.figures = new Figures(profile, settings);
        this.state = readAddress();
        const tree = new Tree(profile, false, 'both');
        /** @type {Scene} */
        this.scene = { tree, focus: [tree.root], search: null, unfolded: false };
        /** @type {Iterator<Frame, undefined> | undefined} */
        this.matches = undefined;
        this.canvas = new Canvas(this.scene, new Brush(profile, this.figures, settings));
        const caveats = Array.from(document.querySelectorAll('.caveat'), it => it.textContent);
        this.page = new Page(document.title, document.getElementById('legend'), caveats, this.canvas.element);
        this.page.buttons.unfold.hidden = !profile.folded.some(Boolean);
    }

    /** @returns {Scene} what the state asks for, with all that can stay from the last one */
    makeScene() {
        const { invert, widths, search: pattern, unfold } = this.state, { profile } = this;
        let { tree, search } = this.scene;
        const isSide = profile.differential && (widths === 'before' || widths === 'after');
        const measure = isSide && profile.total[widths] ? widths : 'both';
        if (tree.inverted !== (invert === '1') || tree.measure !== measure)
            tree = new Tree(profile, invert === '1', measure);
        if (search?.pattern !== pattern)
            search = pattern ? new Search(profile, pattern) : null;
        if (tree !== this.scene.tree || search !== this.scene.search)
            this.matches = undefined;
        const unfolded = unfold ? unfold === '1' : this.startsUnfolded;
        return { tree, search, focus: focusOfState(tree, this.state), unfolded };
    }

    /**
     * @param {State} state
     * @param {number | null} scrolled as the canvas counts it, if that is known
     */
    show(state, scrolled) {
        this.state = state;
        const { tree, search, focus, unfolded } = this.scene = this.makeScene();
        const { page } = this, { buttons } = page;
        if (page.search.value !== (state.search ?? ''))
            page.search.value = state.search ?? '';
        page.found.textContent = search ? describeSearch(search, this.figures, focus)
            : describeView(tree, focus[0].parent ? undefined : state.zoom);
        page.widths.value = tree.measure;
        buttons.next.disabled = !search?.count;
        buttons.reset.disabled = !search && !focus[0].parent;
        buttons.unfold.disabled = tree.inverted;
        buttons.invert.setAttribute('aria-pressed', String(tree.inverted));
        buttons.unfold.setAttribute('aria-pressed', String(unfolded));
        this.describe(undefined);
        this.canvas.show(this.scene, scrolled);
    }

    /**
     * @param {State} changes
     * @param {boolean} isStep
     */
    change(changes, isStep = true) {
        const scrolled = this.canvas.scrolled();
        this.show({ ...this.state, ...changes }, null);
        writeAddress(this.state, isStep ? scrolled : undefined);
    }

    /** @param {Pick<Box, 'kind' | 'frames'> | undefined} box or else the focus */
    describe(box) {
        const { tree, focus } = this.scene;
        box ??= { kind: 'rest', frames: focus };
        this.page.showStatus(nameOfBox(this.profile, box), describeBox(tree, this.figures, box, focus));
    }

    /** @param {Box | undefined} box */
    zoom(box) {
        this.matches = undefined;
        if (box)
            this.change(stateOfFocus(this.scene.tree, box.kind === 'rest' ? box.frames : [box.frames[0]]));
    }

    // Goes through the matches beneath the zoom, if there are any, and then through all.
    nextMatch() {
        const { tree, search, focus } = this.scene;
        let match = this.matches?.next().value;
        if (search && !match) {
            const isBeneath = !search.covers(focus[0]) && focus.some(frame => search.touches(frame));
            this.matches = search.matches(tree, isBeneath ? focus : [tree.root]);
            match = this.matches.next().value;
            if (match === focus[0])
                match = this.matches.next().value;
        }
        if (match)
            this.change(stateOfFocus(tree, [match]));
    }

    /** @param {boolean} isWhole or else the zoom alone, if there is one */
    reset(isWhole) {
        this.matches = undefined;
        const keepsSearch = !isWhole && this.scene.focus[0].parent;
        this.change({ zoom: '', at: '', search: keepsSearch ? this.state.search : '' });
    }

    invert() {
        this.change({ zoom: '', at: '', invert: this.scene.tree.inverted ? '' : '1' });
    }

    /** @param {string} widths */
    measure(widths) {
        const { before, after } = this.scene.focus[0].total;
        const vanishes = (widths === 'before' && !before) || (widths === 'after' && !after);
        this.change(vanishes ? { widths, zoom: '', at: '' } : { widths });
    }

    unfold() {
        const unfolded = !this.scene.unfolded;
        this.change({ unfold: unfolded === this.startsUnfolded ? '' : String(Number(unfolded)) }, false);
    }

    /**
     * @param {number} down
     * @param {number} right
     */
    move(down, right) {
        this.canvas.movePointer(down, right);
        this.describe(this.canvas.pointer);
    }

    /** @param {Box | undefined} box */
    hover(box) {
        if (box !== this.canvas.pointer) {
            this.canvas.point(box);
            this.describe(box);
        }
    }
}
