// Package demo is a small supplier portal, for the example that pipes invoices into a website and for tests.
//
// Like many real ones it takes the same invoice twice without complaint. It keeps nothing on disk.
package demo

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"sync"
)

//go:embed pages
var pages embed.FS

// An Invoice is one submission of the form.
type Invoice struct {
	Receipt    string `json:"receipt"`
	Number     string `json:"number"`
	Issued     string `json:"issued"`
	Amount     string `json:"amount"`
	Department string `json:"department"`
}

// A Portal signs in the user demo with the password demo, and takes invoices.
type Portal struct {
	*http.ServeMux
	// OnInvoice, if set, is called after an invoice is stored and before the page is told.
	OnInvoice func(Invoice)

	pages *template.Template
	login string

	mu       sync.Mutex
	invoices []Invoice
}

// NewPortal makes a portal with no invoices.
func NewPortal() *Portal {
	p := &Portal{ServeMux: http.NewServeMux(), pages: template.Must(template.ParseFS(pages, "pages/*.html")), login: rand.Text()}
	p.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { p.show(w, "list.html", p.Invoices()) })
	p.HandleFunc("GET /invoices.json", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(p.Invoices()) })
	p.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { p.show(w, "login.html", nil) })
	p.HandleFunc("POST /login", p.signIn)
	p.HandleFunc("GET /invoices/new", p.signedIn(func(w http.ResponseWriter, _ *http.Request) { p.show(w, "form.html", nil) }))
	p.HandleFunc("POST /invoices", p.signedIn(p.receive))
	return p
}

// Invoices lists what has been submitted, in order.
func (p *Portal) Invoices() []Invoice {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.invoices)
}

func (p *Portal) show(w http.ResponseWriter, page string, data any) {
	_ = p.pages.ExecuteTemplate(w, page, data) // it fails only when the visitor has left
}

func (p *Portal) signIn(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("user") != "demo" || r.FormValue("password") != "demo" {
		http.Error(w, "The user is demo, and so is the password.", http.StatusUnauthorized)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "login", Value: p.login, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, "/invoices/new", http.StatusSeeOther)
}

func (p *Portal) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("login"); err != nil || cookie.Value != p.login {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		next(w, r)
	}
}

func (p *Portal) receive(w http.ResponseWriter, r *http.Request) {
	invoice := Invoice{Number: r.FormValue("number"), Issued: r.FormValue("issued"), Amount: r.FormValue("amount"), Department: r.FormValue("department")}
	if invoice.Number == "" || invoice.Amount == "" {
		http.Error(w, "An invoice needs a number and an amount.", http.StatusUnprocessableEntity)
		return
	}
	p.mu.Lock()
	invoice.Receipt = fmt.Sprintf("R-%05d", len(p.invoices)+1)
	p.invoices = append(p.invoices, invoice)
	p.mu.Unlock()
	if p.OnInvoice != nil {
		p.OnInvoice(invoice)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(invoice)
}
