import Mustache from 'mustache';

/** Fills a template. Values are never read as templates, and text of others must come through `fence`. */
export function render(template: string, view: object, partials: Record<string, string> = {}): string {
  return `${Mustache.render(template, view, partials, { escape: String }).trim()}\n`;
}
