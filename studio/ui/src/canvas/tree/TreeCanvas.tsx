import type { Json, Source } from "../../api/types";
import { useCall } from "../../api/useCall";
import { DataTree } from "./DataTree";

export function TreeCanvas({ source }: { source: Source }) {
  const { data, error } = useCall<Json>("source/tree", { source: source.key });
  if (error) return <p className="banner warning">{error}</p>;
  return data !== undefined && <DataTree data={data} xml={source.kind === "xml"} />;
}
