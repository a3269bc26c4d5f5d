// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Method = (...args: any[]) => unknown;

interface IWrap {
  /** What it lies on: another wrap, somebody else's function, or null for the inherited method. */
  inner: Method | null;
  removed: boolean;
}

const wraps = /* @__PURE__ */ new WeakMap<Method, IWrap>();

/**
 * Replaces a method of one object with what `wrap` makes of it, until the returned function is called. Wraps nest, and
 * come off in any order. One that other code has since wrapped in turn stays in place, and only passes its calls on.
 * Taking the last one off makes V8 slow to read that object, so a wrap is no way to change something for a moment.
 */
export function wrapMethod<Host extends object, Name extends keyof Host>(
  host: Host,
  name: Name,
  wrap: (inner: Host[Name]) => Host[Name],
): () => void {
  const methods = host as Record<Name, Method>;
  const own: IWrap = { inner: Object.hasOwn(host, name) ? methods[name] : null, removed: false };
  const callInner: Method = (...args) => (own.inner ?? Object.getPrototypeOf(host)[name]).apply(host, args);
  const outer = wrap(callInner as Host[Name]) as Method;
  const method: Method = (...args) => (own.removed ? callInner : outer)(...args);
  wraps.set(method, own);
  methods[name] = method;
  return () => {
    own.removed = true;
    const top = withoutRemoved(Object.hasOwn(host, name) ? methods[name] : null);
    if (top) methods[name] = top;
    else Reflect.deleteProperty(host, name);
  };
}

function withoutRemoved(method: Method | null): Method | null {
  const wrap = method && wraps.get(method);
  if (!wrap) return method;
  wrap.inner = withoutRemoved(wrap.inner);
  return wrap.removed ? wrap.inner : method;
}
