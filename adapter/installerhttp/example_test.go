package installerhttp_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/machinespec/machinespec/adapter/installerhttp"
	"github.com/machinespec/machinespec/adapter/linuxhost"
	"github.com/machinespec/machinespec/installer"
)

func Example() {
	code := rand.Text()
	fmt.Println("install code:", code)
	handler, err := installerhttp.New(installerhttp.Config{
		Code: code,
		Facts: func(ctx context.Context) (installer.Facts, error) {
			return linuxhost.Facts(ctx, linuxhost.Options{InstallRecord: "install.yaml"})
		},
		Probe: linuxhost.Probe,
	})
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: "127.0.0.1:9443", Handler: handler, ReadTimeout: time.Minute}
	log.Fatal(server.ListenAndServeTLS("tls.crt", "tls.key"))
}

func ExampleNew() {
	handler, err := installerhttp.New(installerhttp.Config{
		Code:  "OPEN-SESAME",
		Facts: func(context.Context) (installer.Facts, error) { return installer.Facts{Hostname: "lab"}, nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, code := range []string{"a-guess", "OPEN-SESAME"} {
		request := httptest.NewRequest(http.MethodGet, "/v1/installer/options", nil)
		request.Header.Set("Authorization", "Bearer "+code)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		fmt.Println(response.Code, response.Header().Get("Content-Type"))
	}
	// Output:
	// 401 application/problem+json
	// 200 application/json
}
