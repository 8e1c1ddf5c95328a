package studio

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
)

// policy lets the page load only what the studio serves, and keeps it out of other pages.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard admits only the page that was opened at the studio's address.
type guard struct {
	token string
	// A browser that is started gets the ticket, since other users can read a command line. It leads to the token once.
	ticket   string
	redeemed atomic.Bool
	listener netip.AddrPort
	hostname string // The machine's, if others can reach the listener.
}

func newGuard(listener net.Addr) *guard {
	g := &guard{token: strings.ToLower(rand.Text()), ticket: strings.ToLower(rand.Text())}
	if g.listener, _ = netip.ParseAddrPort(listener.String()); !g.listener.Addr().IsLoopback() {
		g.hostname, _ = os.Hostname() // Without one, its addresses still work.
	}
	return g
}

func (g *guard) address(secret string) string {
	host := g.listener.String()
	if g.listener.Addr().IsUnspecified() {
		_, port, _ := net.SplitHostPort(host)
		host = net.JoinHostPort(cmp.Or(g.hostname, "localhost"), port)
	}
	return "http://" + host + "/" + secret + "/"
}

func isSecret(text, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(secret)) == 1
}

// knows reports whether a Host is one that no other site can have. Such a site could point its own name at this
// machine, but cannot be an IP address. The port is free, since a tunnel may change it.
func (g *guard) knows(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, notAddress := netip.ParseAddr(name)
	return notAddress == nil || strings.EqualFold(name, "localhost") || g.hostname != "" && strings.EqualFold(name, g.hostname)
}

func (g *guard) around(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+g.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !g.knows(r.Host):
			http.Error(w, "The studio does not go by that name. Use the address that it printed, or its IP address.", http.StatusForbidden)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			http.Error(w, "The studio takes no requests from other pages.", http.StatusForbidden)
		case isSecret(token, g.ticket) && !g.redeemed.Swap(true), isSecret(token, g.token) && !hasSlash:
			http.Redirect(w, r, "/"+g.token+"/", http.StatusFound)
		case !isSecret(token, g.token):
			http.Error(w, "Open the whole address that the studio printed.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
