// Command site serves the demo portal that the recipes of this example submit invoices to.
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/ocw-doc/ocw-doc/internal/demo"
)

func main() {
	address := flag.String("listen", "127.0.0.1:4590", "where to serve")
	flag.Parse()
	portal := demo.NewPortal()
	portal.OnInvoice = func(i demo.Invoice) { log.Printf("%s: invoice %q for %q", i.Receipt, i.Number, i.Amount) }
	log.Printf("the portal is at http://%s/", *address)
	log.Fatal((&http.Server{Addr: *address, Handler: portal, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}
