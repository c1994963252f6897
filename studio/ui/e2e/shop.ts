import type { RequestListener } from "node:http";

export const password = "correct-horse-7";

const pages = [
  [
    { name: "Euro pallet", price: "12.50" },
    { name: "Half pallet", price: "8.25" },
  ],
  [{ name: "Rack", price: "1250.00" }],
];

const style = `body { font: 15px system-ui; margin: 32px } ul { display: flex; gap: 16px; padding: 0; list-style: none }
  .product { flex: 1; padding: 4px 18px 18px; border: 1px solid #ccd; border-radius: 8px }`;

// The list is drawn by a script, so only a browser sees it.
const products = (page: number) => `<!doctype html><title>Shop</title><link rel="stylesheet" href="/style.css">
  <meta name="author" content="Northwind"><script type="application/ld+json">{"seller": {"city": "Ghent"}}</script>
  <h1>Northwind Storage</h1><p hidden>Closed on Sundays</p><ul></ul>
  ${page < pages.length ? `<a rel="next" href="?page=${page + 1}">Next</a>` : ""}
  <script>window.state = {"stock": 41};
  const request = new XMLHttpRequest(); request.open("GET", "/api?page=${page}", false); request.send();
  document.querySelector("ul").innerHTML = JSON.parse(request.responseText).items.map(({ name, price }) =>
    '<li class="product css-1x2y3z"><h2 class="name">' + name + '</h2><span class="price">' + price + '</span></li>').join("");
  document.addEventListener("click", () => { document.title = "A script ran"; });</script>`;

const login = `<!doctype html><form method="post" action="/login">
  <input name="user"><input name="userPassword" type="password"><button>Sign in</button></form>`;

const search = `<!doctype html><form action="/products"><input name="words">
  <select name="size"><option>any</option><option>large</option></select></form><p style="margin-top: 300vh">The end</p>`;

/** A small site with a search, a list of two pages, and an account behind a login. */
export const shop: RequestListener = async (request, response) => {
  const url = new URL(request.url ?? "", "http://shop");
  const page = Number(url.searchParams.get("page") ?? 1);
  const send = (type: string, body: string) => response.writeHead(200, { "Content-Type": type }).end(body);
  if (url.pathname === "/style.css") return send("text/css", style);
  if (url.pathname === "/api") return send("application/json", JSON.stringify({ items: pages[page - 1] }));
  if (url.pathname === "/products") return send("text/html", products(page));
  if (url.pathname === "/search") return send("text/html", search);
  if (request.method === "POST") {
    const form = new URLSearchParams((await request.toArray()).join(""));
    const known = form.get("user") === "ana" && form.get("userPassword") === password;
    return response.writeHead(303, { Location: "/account", "Set-Cookie": `session=${known}` }).end();
  }
  if (url.pathname === "/login") return send("text/html", login);
  if (request.headers.cookie?.includes("session=true")) return send("text/html", '<p id="balance">1,250.75</p>');
  response.writeHead(303, { Location: "/login" }).end();
};
