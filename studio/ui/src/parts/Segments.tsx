interface Props<Value> {
  options: [value: Value, label: string][];
  current: Value;
  choose: (value: Value) => void;
}

export function Segments<Value>({ options, current, choose }: Props<Value>) {
  return (
    <div className="segments">
      {options.map(([value, label]) => (
        <button type="button" key={label} aria-pressed={value === current} onClick={() => choose(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
