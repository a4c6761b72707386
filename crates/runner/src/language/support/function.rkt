#lang racket
;; Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
(require (only-in json [string->jsexpr golf-parsed] [jsexpr->string golf-json]))
{the imports}
(define golf-input (port->string))
(define golf-function (let ()
{the expression}{the definitions}
{entry}))

(define (golf-plain value)
  (cond [(or (string? value) (boolean? value) (exact-integer? value)) value]
        [(real? value) (exact->inexact value)]
        [(void? value) 'null]
        [(sequence? value) (map golf-plain (sequence->list value))]
        [(pair? value) (map golf-plain (list (car value) (cdr value)))]
        [else (~a value)]))

(unless (procedure? golf-function) (error "the source gives no function"))
(for ([call (if (string-prefix? golf-input "[") (list golf-input golf-input) (string-split golf-input "{batch}"))])
  (display "\u001egolf\u001e")
  (define given (golf-parsed call))
  (define result {if curried}(foldl (λ (one inner) (inner one)) golf-function given){else}(apply golf-function given){end})
  (printf "\u001egolf\u001e~a\n" (golf-json (golf-plain result))))
