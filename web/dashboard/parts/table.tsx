import type { ComponentChildren, VNode } from 'preact';
import { Scroll } from './card';

interface Props {
  label: string;
  header: string[];
  /** Each starts with its name. */
  rows: ComponentChildren[][];
  /** Its cells are text to read, not numbers to line up. */
  prose?: boolean;
}

export function Table({ label, header, rows, prose }: Props): VNode {
  return (
    <Scroll label={label}>
      <table class={prose ? 'prose' : undefined}>
        <thead>
          <tr>
            {header.map((title) => (
              <th scope="col" key={title}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}
