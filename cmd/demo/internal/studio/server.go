package studio

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"mime/multipart"
	"net/http"
	"strconv"

	"github.com/keel/keel/cmd/demo/internal/web"
)

const commandBytes = 64 << 10

//go:embed page
var pageFiles embed.FS

// routes are laid out as the sources are, so that the modules import each other by the same paths.
func (s *Studio) routes() http.Handler {
	page, _ := fs.Sub(pageFiles, "page") // The name is valid.
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "index.html") })
	mux.Handle("GET /studio/page/", http.StripPrefix("/studio/page", http.FileServerFS(page)))
	mux.Handle("GET /web/", http.StripPrefix("/web", http.FileServerFS(web.Files)))
	mux.HandleFunc("GET /state", s.serveState)
	mux.HandleFunc("GET /picture/{feed}", s.servePicture)
	mux.HandleFunc("POST /command", s.serveCommand)
	mux.HandleFunc("POST /file/{field}", s.serveUpload)
	return mux
}

// number returns a parameter of a request, or the fallback.
func number(r *http.Request, name string, fallback int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return fallback
}

func reply(w http.ResponseWriter, value any, err error) {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the request is too large", http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // The page may have gone.
	}
}

// serveState waits for one whose number is past the parameter after.
func (s *Studio) serveState(w http.ResponseWriter, r *http.Request) {
	for {
		st, next := s.stateAfter(number(r, "after", -1))
		if next == nil {
			reply(w, st, nil)
			return
		}
		select {
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		case <-next:
		}
	}
}

func (s *Studio) stateAfter(number int) (_ state, wait <-chan struct{}) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.changed.count > number {
		return s.state(), nil
	}
	return state{}, s.changed.wait()
}

// servePicture waits for one whose serial is past the parameter after.
func (s *Studio) servePicture(w http.ResponseWriter, r *http.Request) {
	feed, query := s.pictures[r.PathValue("feed")], r.URL.Query()
	if feed == nil {
		http.NotFound(w, r)
		return
	}
	for serial := number(r, "after", 0); ; {
		p, err := feed.after(r.Context(), serial)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		files, err := p.encode(wanted{query.Has("ldr"), query.Has("hdr"), number(r, "width", 0)})
		if serial = p.Serial; err == nil { // Otherwise it has been closed, so there is a later one.
			form := multipart.NewWriter(w)
			w.Header().Set("Content-Type", form.FormDataContentType())
			_ = p.write(form, files) // The page may have gone.
			return
		}
	}
}

func (s *Studio) serveCommand(w http.ResponseWriter, r *http.Request) {
	var c command
	var o outcome
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, commandBytes)).Decode(&c)
	if err == nil {
		o = s.run(func() (string, error) { return s.do(c) })
	}
	reply(w, o, err)
}
