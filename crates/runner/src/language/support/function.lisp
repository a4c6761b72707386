;; Calls the source with the JSON arguments on standard input, twice.
(defun golf-read (in)
  (let ((*readtable* (copy-readtable)) (*read-default-float-format* 'double-float))
    (set-syntax-from-char #\, #\Space)
    (set-syntax-from-char #\] #\))
    (set-macro-character #\[ (lambda (in _) (declare (ignore _)) (sublis '((true . t) (false) (null)) (read-delimited-list #\] in t))))
    (set-macro-character #\" (lambda (in quote)
      (coerce (loop for one = (read-char in) until (eql one quote)
                    collect (if (eql one #\\)
                                (case (setf one (read-char in)) (#\n #\Newline) (#\t #\Tab) (#\r #\Return) (t one))
                                one))
              'string)))
    (read in)))

;; `nil` is the empty list where a list is expected, and otherwise false.
(defun golf-literal (value depth)
  (typecase value
    (null (if (> depth 0) "[]" "false"))
    ((eql t) "true")
    (integer (format nil "~d" value))
    (real (format nil "~f" (coerce value 'double-float)))
    ((or string character symbol)
     (format nil "\"~{~a~}\"" (map 'list (lambda (one) (if (or (char< one #\Space) (find one "\"\\")) (format nil "\\x~2,'0x" (char-code one)) one))
                                   (string value))))
    (t (format nil "[~{~a~^,~}]" (map 'list (lambda (item) (golf-literal item (1- depth))) value)))))

(defvar golf-input (read-line))
(defvar golf-function (coerce (progn
{source}
) 'function))
(dotimes (golf-call 2)
  (format t "~cgolf~:*~c" (code-char 30))
  (let ((result (apply golf-function (with-input-from-string (in golf-input) (golf-read in)))))
    (format t "~cgolf~:*~c~a~%" (code-char 30) (golf-literal result (count #\( "{result type}")))))
