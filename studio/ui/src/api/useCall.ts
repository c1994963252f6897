import { useEffect, useState } from "react";
import { call, messageOf } from "./client";

interface Answer<T> {
  data?: T;
  error?: string;
}

/** Calls the server again whenever the argument changes. With no argument it does not call. */
export function useCall<T>(path: string, argument: object | null): Answer<T> {
  const key = argument && JSON.stringify(argument);
  const [answer, setAnswer] = useState<Answer<T> & { key?: string }>({});
  useEffect(() => {
    if (!key) return;
    const controller = new AbortController();
    call<T>(path, JSON.parse(key), controller.signal).then(
      (data) => setAnswer({ key, data }),
      (error) => controller.signal.aborted || setAnswer({ key, error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [path, key]);
  return answer.key === key ? answer : {};
}
