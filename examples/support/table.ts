/** Prints rows under a heading row: labels to the left, figures to the right. */
export function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en') : cell)),
  );
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  for (const row of cells) {
    console.log(
      row
        .map((cell, column) => (column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column))))
        .join('   '),
    );
  }
  console.log();
}
