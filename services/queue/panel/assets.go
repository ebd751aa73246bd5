package panel

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed assets
var assets embed.FS

// assetVersion changes with any asset, so that browsers may keep them for good.
var assetVersion = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(assets, "assets/*") // Embedded files cannot fail to be read.
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		sum.Write(content)
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil))
})

func assetPath(name string) string { return "/assets/" + name + "?v=" + assetVersion() }

// compressed is for assets alone: the length of a compressed page would tell of its drafts.
var compressed, _ = gzhttp.NewWrapper(gzhttp.EnableZstd(false)) // It fails only for a bad option.

func serveAsset(v *visit) error {
	name := "assets/" + v.r.PathValue("name")
	if _, err := fs.Stat(assets, name); err != nil {
		return noSuchPage()
	}
	if v.query("v") == assetVersion() {
		v.w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	compressed(http.FileServerFS(assets)).ServeHTTP(v.w, v.r)
	return nil
}
