package limits

// Bounds on what a server can make us do.
var (
	ResponseBytes = declare("Network", "bytes in one response, once decompressed", 512<<20, "download the file and read it from disk")
	Redirects     = declare("Network", "redirects for one request", 20, "check the address, and any cookie or sign-in that the site needs")
	CalloutBytes  = declare("Network", "bytes in the answer of a callout", 64<<20, "have the program write a file and answer with its address")
)
