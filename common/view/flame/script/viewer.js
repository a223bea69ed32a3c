// What the user can do. Each action changes the state, and all that is shown follows from that.

import { focusOfState, readAddress, stateOfFocus, writeAddress } from './address.js';
import { Brush } from './brush.js';
import { Canvas } from './canvas.js';
import { Page } from './page.js';
import { Search } from './search.js';
import { Figures } from './text.js';
import { Tree } from './tree.js';
import { describeBox, describeSearch, nameOfBox } from './words.js';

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
        this.page = new Page(document.title, document.getElementById('legend'), this.canvas.element);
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

    /** @param {State} state */
    show(state) {
        this.state = state;
        const { tree, search, focus, unfolded } = this.scene = this.makeScene();
        const { page } = this, { buttons } = page;
        if (page.search.value !== (state.search ?? ''))
            page.search.value = state.search ?? '';
        page.found.textContent = search ? describeSearch(search, this.figures, focus)
            : tree.inverted ? 'Inverted: functions by self cost, with their callers beneath.'
            : 'Click a frame to zoom. Callees are beneath their callers.';
        page.widths.value = tree.measure;
        buttons.next.disabled = !search?.count;
        buttons.reset.disabled = !search && !focus[0].parent;
        buttons.unfold.disabled = tree.inverted;
        buttons.invert.setAttribute('aria-pressed', String(tree.inverted));
        buttons.unfold.setAttribute('aria-pressed', String(unfolded));
        this.describe(undefined);
        this.canvas.show(this.scene);
    }

    /**
     * @param {State} changes
     * @param {boolean} isStep
     */
    change(changes, isStep = true) {
        this.show({ ...this.state, ...changes });
        writeAddress(this.state, isStep);
    }

    /** @param {Pick<Box, 'kind' | 'frames'> | undefined} box or else the focus */
    describe(box) {
        const { tree, focus } = this.scene;
        box ??= { kind: 'rest', frames: focus };
        this.page.showStatus(nameOfBox(this.profile, box), describeBox(tree, this.figures, box, focus));
    }

    /** @param {Box | undefined} box */
    zoom(box) {
        if (box)
            this.change(stateOfFocus(this.scene.tree, box.kind === 'rest' ? box.frames : [box.frames[0]]));
    }

    nextMatch() {
        const { tree, search } = this.scene;
        const match = this.matches?.next().value ?? (this.matches = search?.matches(tree))?.next().value;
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
