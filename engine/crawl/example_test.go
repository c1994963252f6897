package crawl_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
)

func Example() {
	shop := httptest.NewServer(http.FileServer(http.Dir("../../examples/crawl/site")))
	defer shop.Close()

	type product struct {
		Name  string  `css:"h1"`
		Price float64 `css:".price"`
		Grams []int   `css:"tr.size td + td"`
	}
	schema, err := crawl.SchemaOf[product]()
	if err != nil {
		log.Fatal(err)
	}
	plan := crawl.Plan{Start: []string{shop.URL}, Hops: []crawl.Hop{{Follow: "a.product", Next: "a.next"}}}
	_, err = crawl.Run(context.Background(), crawl.Options{Plan: plan, Strategy: schema}, func(record crawl.Record) error {
		found, err := schema.Decode(record)
		fmt.Println(found)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// {Tin mug 9.5 [80 120]}
	// {Kettle 24 [210 340]}
	// {Stove 1149 [450 900]}
}
