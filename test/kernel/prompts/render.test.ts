import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../../../kernel/prompts/render.ts';
import { fence } from '../../../shared/text.ts';

test('no text has a line outside its fence, or a control character', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\n', '\r', '\u2028', '\x85', '\v', '\x1b[2J', '```', '# Next'),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const fenced = fence(`x${pieces.join('')}`);
    expect(fenced.split(/[\n\u2028\u2029]/).filter((line) => !line.startsWith('| '))).toEqual([]);
    expect(fenced).not.toMatch(/(?![\n\t])\p{Cc}/u);
  });
  fc.assert(property, { seed: 20_242, numRuns: 300 });
});

test('a value is neither escaped nor read as a template', () => {
  expect(render('{{a}}', { a: '<{{b}}> & $&', b: 'no' })).toBe('<{{b}}> & $&\n');
});
