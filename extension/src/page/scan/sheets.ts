/** Finds from the style sheets which elements may have a style, so that the others need not be asked. */

const PSEUDO = /::?(?:before|after)\b/g;

export interface Candidates {
  selector: string | undefined;
  /** A sheet of another origin keeps its rules to itself, so any element may have the style. */
  isBlind: boolean;
}

export class RuleSearch {
  /** By sheet, its number of rules and the selectors that were found in them. */
  readonly #known = new WeakMap<CSSStyleSheet, { rules: number; found: string[] }>();

  constructor(
    private readonly property: string,
    private readonly isWanted: (value: string) => boolean,
  ) {}

  /** The elements that such a rule is for, or whose `::before` or `::after` it is for. */
  in(root: Document | ShadowRoot): Candidates {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    const found = sheets.flatMap((sheet) => this.#inSheet(sheet));
    const readable = found.filter((selector) => selector !== undefined);
    return {
      // `:is()` passes over a selector that it cannot parse.
      selector: readable.length > 0 ? `:is(${readable.join()})` : undefined,
      isBlind: readable.length < found.length,
    };
  }

  #inSheet(sheet: CSSStyleSheet): (string | undefined)[] {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      return [undefined];
    }
    let known = this.#known.get(sheet);
    if (known?.rules !== rules.length) {
      known = { rules: rules.length, found: this.#inRules(rules, "*") };
      this.#known.set(sheet, known);
    }
    const imported: (string | undefined)[] = [];
    for (const rule of rules) {
      if (rule instanceof CSSImportRule)
        imported.push(...(rule.styleSheet ? this.#inSheet(rule.styleSheet) : []));
      else if (!(rule instanceof CSSLayerStatementRule)) break;
    }
    return [...known.found, ...imported];
  }

  #inRules(rules: CSSRuleList, outer: string): string[] {
    const found: string[] = [];
    for (const rule of rules) {
      let own = outer;
      if (rule instanceof CSSStyleRule) {
        const value = rule.style.getPropertyValue(this.property);
        if (!value && rule.cssRules.length === 0) continue;
        own = rule.selectorText.replace(/(^|[\s>+~])(?=::?(?:before|after)\b)/g, "$1*");
        own = own.replace(PSEUDO, "").replaceAll("&", `:is(${outer})`);
        if (this.isWanted(value)) found.push(own);
      }
      if ("cssRules" in rule) found.push(...this.#inRules(rule.cssRules as CSSRuleList, own));
    }
    return found;
  }
}
