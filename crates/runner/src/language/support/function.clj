;; Calls the function in source.clj with the JSON arguments on standard input: twice, or once for each case of a batch.
(let [input (slurp *in*)
      callee (load-file (str (.getParent (java.io.File. ^String *file*)) "/source.clj"))
      literal (fn literal [value]
                (cond (nil? value) "null"
                      (ratio? value) (str (double value))
                      (or (number? value) (instance? Boolean value)) (str value)
                      (map? value) (str "{" (apply str (for [[key item] value] (str (literal key) ":" (literal item) ","))) "}")
                      (or (coll? value) (.isArray (class value))) (str "[" (apply str (interpose "," (map literal value))) "]")
                      :else (pr-str (str value))))
      ;; Without its colons and nulls, JSON is Clojure.
      parsed #(read-string (clojure.string/replace % #"\"(?:[^\"\\]++|\\.)*+\"|:|null" (fn [token] ({":" " " "null" "nil"} token token))))]
  (assert (or (ifn? callee) (seq? callee)) "the source gives no function")
  (doseq [call (if (= \[ (first input)) [input input] (rest (.split input "{batch}")))]
    (print "\u001egolf\u001e")
    (flush)
    (let [result {if curried}(reduce #(%1 %2) callee (parsed call)){else}(if (seq? callee) callee (apply callee (parsed call))){end}]
      (println (str "\u001egolf\u001e" (literal {if endless}(take {item count} result){else}result{end}))))))
