// Closes the ways out of a page that request interception does not see.
// A prompt is the only way for a page to ask the driver something and wait for the answer.
function confine(question) {
  const ask = window.prompt.bind(window);
  const refused = (url) => {
    const socket = Object.assign(new EventTarget(), { url, readyState: 3, send() {}, close() {} });
    setTimeout(() => {
      const closed = new CloseEvent('close', { code: 1008, reason: 'outside the allowed hosts' });
      socket.onclose?.(closed);
      socket.dispatchEvent(closed);
    });
    return socket;
  };
  const vetted = new Proxy(WebSocket, {
    construct(Socket, [address, ...rest], newTarget) {
      const url = new URL(address, document.baseURI).href;
      return ask(question, url) === null ? refused(url) : Reflect.construct(Socket, [url, ...rest], newTarget);
    },
  });
  WebSocket.prototype.constructor = window.WebSocket = vetted;
  for (const name of ['WebSocketStream', 'WebTransport', 'RTCPeerConnection', 'webkitRTCPeerConnection']) delete window[name];
  delete Navigator.prototype.serviceWorker;
}
