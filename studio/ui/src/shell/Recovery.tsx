import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { messageOf } from "../api/client";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Empty";
import { put } from "../state/store";

/** Keeps a failure to draw from leaving a blank page. Drafts live outside the components, so they survive it. */
export class Recovery extends Component<{ children: ReactNode }> {
  state = { failure: "" };

  static getDerivedStateFromError = (error: unknown) => ({ failure: messageOf(error) });

  resume = () => {
    put({ editorTab: "JSON", resultsTab: "Trace", staged: null, selected: null });
    this.setState({ failure: "" });
  };

  render() {
    if (!this.state.failure) return this.props.children;
    return (
      <Empty icon={TriangleAlert} title="Studio could not draw this">
        <p className="reason">{this.state.failure}</p>
        <Button onClick={this.resume}>Go on in the JSON tab</Button>
      </Empty>
    );
  }
}
